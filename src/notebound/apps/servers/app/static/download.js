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
  const box = h("input", { type: "checkbox" });
  async function save(ending) {
    const documents = box.checked;
    const response = await send(address(name, { ...query, ending, documents }));
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: name + (documents ? ".zip" : ending) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    document.querySelector("dialog")?.close();
  }
  const choice = (ending) => button(`${NAMES[ending] ?? "File"} (${ending})`, () => save(ending));
  const withDocuments = h("label.row", box, "In a zip file with the quoted documents, which its links open");
  dialog(`Download the ${name}`, "", null, withDocuments, h("div.row", endings.map(choice)));
}
