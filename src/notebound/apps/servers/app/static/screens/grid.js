// Review grids: a row for each document and a column for each question, filling in as it is answered.

import { call, poll } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import {
  button,
  count,
  each,
  empty,
  failure,
  field,
  form,
  h,
  progress,
  reason,
  update,
  when,
} from "../core/dom.js";
import { atQuote, beside, forgetPlace, go, link } from "../core/place.js";
import { change, watch } from "../core/state.js";
import { handIn, remembered } from "../core/typed.js";
import { badge, tone } from "../parts/answer.js";
import { offerDownload } from "../parts/download.js";
import { askedOf, lostFolders, onlyIn } from "../parts/folders.js";

const ROWS = 200;

/** @type {View} */
export const grid = (pane, { grid: id }, signal) => (id ? opened(pane, id, signal) : overview(pane, signal));

/** @type {(pane: HTMLElement, signal: AbortSignal) => void} */
function overview(pane, signal) {
  const placeholder = "When does it end?\nWhich law governs it?";
  const input = remembered("grid", h("textarea", { rows: 4, required: true, placeholder }), signal);
  const [scope, lost, list, none] = [h("span.small.gap.scope"), h("div.stack"), h("ul.list"), h("div")];
  const start = () =>
    handIn(input, async (questions) => go({ screen: "grid", grid: await call("grid/start", { questions }) }));
  const asking = form(
    "stack",
    start,
    field("Questions to ask of each document, one on each line", input),
    h("div.row", scope, h("button.primary", "Fill in the grid")),
  );
  pane.append(h("div.scroll", h("div.column.stack", h("h1", "Grid"), lost, asking, list, none)));
  watch(signal, ({ shelf, model }) => {
    update(scope, [shelf.ticked, model], () => [onlyIn(shelf.ticked), ` · ${model}`]);
    update(lost, shelf.lost, () => lostFolders(shelf));
  });

  /** @param {Api.GridSummary} one */
  const row = (one) =>
    h(
      "li",
      h(
        "span.gap",
        h("a", { href: link({ screen: "grid", grid: one.id }) }, titleOf(one.questions)),
        h("small.path", `${when(one.changed)} · ${about(one)} · ${filled(one)}`),
      ),
      one.busy && badge("running"),
      button("Delete", () => remove(one.id, look), "ghost"),
    );
  const look = poll(signal, async () => {
    const grids = await call("grid/list", {});
    each(list, grids, (one) => one.id, row);
    const hint = h("p", "Each cell gets a short answer with its quote. Click one to see it on its page.");
    update(none, !grids.length, () => !grids.length && empty("No grid yet", hint));
  });
}

/** @param {string[]} questions */
const titleOf = ([first, ...others]) => (others.length ? `${first} (and ${others.length} more)` : first);
/** @param {Api.GridSummary} one */
const about = (one) => `${askedOf(one)} · ${one.model}`;
/** @param {Api.GridSummary} one */
const filled = ({ done, total }) => `${done.toLocaleString("en")} of ${count(total, "cell")}`;

/** @type {(id: string, then: () => unknown) => void} */
function remove(id, then) {
  const confirmed = async () => {
    await call("grid/delete", { grid: id });
    forgetPlace({ screen: "grid", grid: id });
    await then();
  };
  dialog("Delete this grid?", { Delete: confirmed }, h("p", "Its questions and answers go for good."));
}

/** @type {(pane: HTMLElement, id: string, signal: AbortSignal) => void} */
function opened(pane, id, signal) {
  const [tools, state, head, body] = [h("div.toolbar"), h("div.stack.padded"), h("tr"), h("tbody")];
  const table = h("div.scroll.cells", h("table.grid", h("thead", head), body));
  pane.append(tools, state, table);
  table.addEventListener("focusin", () =>
    document.activeElement?.scrollIntoView({ block: "nearest", inline: "nearest" }),
  );
  /** @type {Map<string, Api.GridCell[]>} */
  let rows = new Map();
  let [run, seen] = ["", 0];

  const look = poll(signal, async () => {
    const news = await call("grid/watch", { grid: id, run, seen }).catch((error) => {
      update(state, reason(error), () => [failure(reason(error)), h("a", { href: "#grid" }, "All grids")]);
    });
    if (!news) return false;
    const { summary } = news;
    if (news.run !== run) [run, seen, rows] = [news.run, 0, new Map()];
    seen += news.cells.length;
    for (const cell of news.cells) {
      const row = rows.get(cell.source) ?? [];
      row[cell.column] = cell;
      rows.set(cell.source, row);
    }
    update(head, summary.questions, () => ["Document", ...summary.questions].map((text) => h("th", text)));
    if (news.cells.length || !seen) showRows(summary.questions.length);
    update(tools, [summary.busy, summary.done > 0, summary.done < summary.total], () => toolbar(news));
    update(state, [summary, news.failure, rows.size > ROWS], () => [
      news.failure && failure(news.failure),
      summary.busy &&
        progress(summary.total ? filled(summary) : "Reading the documents", summary.done, summary.total),
      h(
        "p.small",
        about(summary),
        !summary.busy && ` · ${summary.done < summary.total ? "Stopped at " : ""}${filled(summary)}`,
        rows.size > ROWS && ` · ${ROWS} rows are shown, and a download has them all`,
      ),
    ]);
    return summary.busy || news.cells.length;
  });

  /** @param {number} columns */
  function showRows(columns) {
    const sources = [...rows.keys()].sort(new Intl.Collator([], { numeric: true }).compare).slice(0, ROWS);
    const blank = (/** @type {string} */ source) =>
      h(
        "tr",
        h("th", { scope: "row" }, source),
        Array.from({ length: columns }, () => h("td")),
      );
    each(body, sources, (source) => source, blank);
    sources.forEach((source, at) => {
      for (const [column, place] of [...body.rows[at].querySelectorAll("td")].entries()) {
        const cell = rows.get(source)?.[column];
        place.className = cell ? tone(cell.verdict) : "";
        update(place, cell, () => cell && shown(cell));
      }
    });
  }

  /** @param {Api.GridNews} news */
  function toolbar({ summary: { busy, done, total, questions }, formats }) {
    const edit = async () => {
      await change("typed", { box: "grid", text: questions.join("\n") });
      go({ screen: "grid" });
    };
    const again = () => call("grid/resume", { grid: id }).then(look);
    return [
      h("h1", { title: questions.join("\n") }, titleOf(questions)),
      busy
        ? button("Stop", () => call("grid/stop", {}).then(look))
        : button(done < total || !total ? "Go on" : "Update", again, "plain", {
            title: "Asks only the cells that are open, or whose document has changed",
          }),
      button("Download", () => offerDownload("grid", formats, { grid: id }), "ghost", { disabled: !done }),
      button("Edit questions", edit, "ghost"),
      h("a.ghost", { href: "#grid" }, "All grids"),
    ];
  }
}

/**
 * A sure cell opens its quote on the page. Any other opens its whole answer.
 * @param {Api.GridCell} cell
 */
function shown({ source, column, verdict, text, quote }) {
  const href = quote && verdict === "sure" ? atQuote(quote) : link(beside({ cell: source, column }));
  const place = quote && [h("q", quote.quote), h("small", quote.where)];
  return h("a.cell", { href }, badge(verdict), text && h("b", text), place);
}
