// One cell of a grid: its whole answer, who gave it, and where else to look.

import { call } from "../core/api.js";
import { h, load } from "../core/dom.js";
import { atQuote } from "../core/place.js";
import { answer, badge, quoteCards } from "../parts/answer.js";
import { sideBar } from "./bar.js";

/** @type {View} */
export function cell(pane, { grid = "", cell: source = "", column }) {
  const content = h("div.stack");
  pane.append(sideBar(source), h("div.scroll.sheet", content));
  load(content, async () => {
    const opened = await call("grid/cell", { grid, source, column: Number(column) || 0 });
    const { verdict, text } = opened.cell;
    const isWhole = opened.answer?.verdict === verdict;
    return [
      h("h3", opened.question),
      opened.answer && isWhole ? answer(opened.answer) : h("div.answer.bad", badge(verdict), h("p", text)),
      h("p.small", `Asked of the model ${opened.model}.`),
      opened.nearest.length > 0 && [h("h3", "The nearest passages"), quoteCards(opened.nearest)],
      h("a", { href: atQuote({ source }) }, "Open the document"),
    ];
  });
}
