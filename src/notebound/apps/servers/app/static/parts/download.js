// Saves an answer, a grid, a memo or a fact-check in a format that the user picks.

import { address, send } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { button, failure, fill, h, reason } from "../core/dom.js";

/** @type {Record<string, string>} */
const NAMES = {
  ".docx": "Word",
  ".html": "Web page",
  ".md": "Markdown",
  ".bib": "BibTeX",
  ".xlsx": "Excel",
  ".csv": "CSV",
  ".jsonl": "JSON lines",
};

/** @type {(what: string, endings: string[], query: Record<string, string>) => void} */
export function offerDownload(what, endings, query) {
  const [zipped, problem] = [h("input", { type: "checkbox" }), h("div")];

  /** @param {string} ending */
  async function save(ending) {
    const response = await send(address(what, { ...query, ending, documents: zipped.checked }));
    const name = response.headers.get("Content-Disposition")?.split("''")[1] ?? "";
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: decodeURIComponent(name) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    box.close();
  }

  const choices = endings.map((ending) =>
    button(`${NAMES[ending] ?? "File"} (${ending})`, () =>
      save(ending).catch((error) => fill(problem, failure(reason(error)))),
    ),
  );
  const withDocuments = h(
    "label.option",
    zipped,
    "In a zip file with the quoted documents, which its links open",
  );
  const box = dialog(`Download the ${what}`, {}, withDocuments, h("div.row", choices), problem);
}
