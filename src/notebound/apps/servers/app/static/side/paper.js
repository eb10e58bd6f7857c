// A leaf as the text that was read: headings, paragraphs and tables.

import { h } from "../core/dom.js";

/** @typedef {(words: string, number: number) => Child} Marker It shows the words of a marked stretch. */

/** @type {(text: Api.Prose["text"], marker: Marker) => Child} */
const marked = (text, marker) =>
  text.map(([words, number]) => (number === null ? words : marker(words, number)));

/**
 * @param {Pick<Api.Opened, "blocks" | "label">} leaf
 * @param {Marker} marker
 */
export function paper({ blocks, label }, marker = (words) => h("mark", words)) {
  const content = blocks.map((block) =>
    block.type === "Sheet" ? table(block, marker) : paragraph(block, marker),
  );
  return h(
    "div.paper",
    label && h("p.small.aside", label),
    blocks.length ? content : h("p.quiet", "No text was read here."),
  );
}

/** @type {(block: Api.Prose, marker: Marker) => HTMLElement} */
const paragraph = ({ level, line, text }, marker) =>
  h(level ? `h3.level-${Math.min(level, 3)}` : "p", { dir: "auto", "data-line": line }, marked(text, marker));

/** @type {(block: Api.Sheet, marker: Marker) => HTMLElement} */
function table({ rows, columns }, marker) {
  const isNumbered = rows.some((row) => row.number);
  /** @param {Api.SheetRow} row */
  const line = ({ line, number, cells, is_header }) =>
    h(
      "tr",
      { "data-line": line },
      isNumbered && h("th.aside.numbered", { scope: "row" }, `${number ?? ""}`),
      cells.map((cell) => h(is_header && cell.length ? "th" : "td", marked(cell, marker))),
    );
  const repeated =
    columns.length > 0 &&
    h(
      "tr.aside",
      isNumbered && h("td.numbered"),
      columns.map((name) => h(name ? "th" : "td", name)),
    );
  const headers = rows.filter((row) => row.is_header);
  return h(
    "table",
    h("thead", repeated, headers.map(line)),
    h("tbody", rows.slice(headers.length).map(line)),
  );
}

/**
 * Scrolls to the heading on this line, or else to the quote: in a row, to the cell that `value` points to.
 * @type {(sheet: HTMLElement, heading: number, value: string) => void}
 */
export function reveal(sheet, heading, value) {
  if (heading) {
    const blocks = [...sheet.querySelectorAll("[data-line]")];
    const own = blocks.findLast((block) => Number(block.getAttribute("data-line")) <= heading) ?? blocks[0];
    own?.classList.add("reached");
    return own?.scrollIntoView({ block: "start" });
  }
  const marks = [...sheet.querySelectorAll("td > mark")];
  const cell = value
    ? (marks.find((mark) => mark.textContent.trim() === value) ??
      marks.find((mark) => mark.textContent.includes(value)) ??
      underHeader(marks, value))
    : null;
  cell?.parentElement?.classList.add("reached");
  (cell ?? sheet.querySelector("mark"))?.scrollIntoView({
    block: "center",
    inline: cell ? "center" : "nearest",
  });
}

/**
 * The cell whose header has most of the question's words. One that the question itself names is no answer.
 * @type {(marks: Element[], question: string) => Element | undefined}
 */
function underHeader(marks, question) {
  const wordsOf = (/** @type {string} */ text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const asked = new Set(wordsOf(question));
  const scored = marks.map((mark) => {
    const headers = [...(mark.closest("table")?.tHead?.rows ?? [])].map(
      (row) => row.cells[mark.closest("td")?.cellIndex ?? -1]?.textContent ?? "",
    );
    const isNamed = wordsOf(mark.textContent).every((word) => asked.has(word));
    const shared = wordsOf(headers.join(" ")).filter((word) => asked.has(word));
    return { mark, score: isNamed ? 0 : shared.join("").length };
  });
  return scored.filter(({ score }) => score > 2).sort((one, other) => other.score - one.score)[0]?.mark;
}
