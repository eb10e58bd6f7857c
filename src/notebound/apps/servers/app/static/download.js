// Saves an answer or the grid in a format that the user picks.

import { address, send } from "./api.js";
import { button, dialog, h } from "./dom.js";

const NAMES = {
  ".docx": "Word",
  ".html": "Web page",
  ".md": "Markdown",
  ".xlsx": "Excel",
  ".csv": "CSV",
  ".jsonl": "JSON lines",
};

export function offerDownload(name, endings, query = {}) {
  async function save(ending) {
    const response = await send(address(name, { ...query, ending }));
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: name + ending }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    document.querySelector("dialog")?.close();
  }
  const choice = (ending) => button(`${NAMES[ending] ?? "File"} (${ending})`, () => save(ending));
  dialog(`Download the ${name}`, "", null, h("div.row", endings.map(choice)));
}
