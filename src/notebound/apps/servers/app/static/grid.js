// The review grid: a row for each document and a column for each question, filling in as it is answered.

import { badge, tone } from "./answer.js";
import { call, poll } from "./api.js";
import { button, count, empty, failure, field, fill, form, h, update } from "./dom.js";
import { offerDownload } from "./download.js";
import { atQuote, remembered, tick, ticked, watch } from "./state.js";

const ROWS = 200;

export function grid(pane, _, signal) {
  const input = remembered(
    "grid",
    h("textarea", { rows: 3, required: true, placeholder: "When does it end?\nWhich law governs it?" }),
  );
  const [actions, scope, state, table] = [h("span.row"), h("span.small.gap"), h("div.stack"), h("div")];
  const start = () => call("grid/start", { questions: input.value, scope: ticked() }).then(look);
  const asking = form(
    "form.stack",
    start,
    field("Questions to ask of each document, one on each line", input),
    h("div.row", scope, actions),
  );
  pane.append(h("div.scroll", h("div.column.wide.stack", h("h1", "Grid"), asking, state, table)));
  const narrowed = () => [
    `Only the ${count(ticked().length, "ticked document")} `,
    button("Clear", () => tick([]), "link"),
  ];
  watch(signal, () => update(scope, ticked(), () => (ticked().length ? narrowed() : "All documents")));

  let [number, seen, rows, body] = [null, 0, new Map(), null];
  const look = poll(signal, async () => {
    const news = await call("grid/watch", { number: number ?? 0, seen });
    if (news.number !== number) {
      [number, seen, rows, body] = [news.number, 0, new Map(), h("tbody")];
      const head = h(
        "thead",
        h(
          "tr",
          ["Document", ...news.questions].map((text) => h("th", text)),
        ),
      );
      const none = empty(
        "No grid yet",
        h("p", "Each cell gets a short answer with its quote. Click one to see it on its page."),
      );
      fill(table, number ? h("table.grid", head, body) : none);
      input.value ||= news.questions.join("\n");
    }
    for (const cell of news.cells) {
      if (!rows.has(cell.source) && rows.size < ROWS) {
        const row = h(
          "tr",
          h("th", { scope: "row" }, cell.source),
          news.questions.map(() => h("td")),
        );
        body.insertBefore(
          row,
          [...body.children].find((other) => other.firstChild.textContent > cell.source) ?? null,
        );
        rows.set(cell.source, row);
      }
      rows.get(cell.source)?.children[cell.column + 1].replaceWith(shown(cell));
    }
    seen += news.cells.length;

    const { busy, stopping, total } = news;
    const done = total ? `${seen.toLocaleString("en")} of ${count(total, "cell")}` : "Reading the documents";
    update(state, [done, busy, news.failure], () => [
      news.failure && failure(news.failure),
      busy && h("label.progress.small", done, h("progress", total ? { value: seen, max: total } : {})),
      !busy &&
        seen > 0 &&
        seen < total &&
        h("p.small", `Stopped at ${done}. Fill it in again to go on from there.`),
      rows.size === ROWS && h("p.small", `${ROWS} rows are shown. A download has them all.`),
    ]);
    update(actions, [busy, stopping, seen > 0], () => [
      seen > 0 && button("Download", () => offerDownload("grid", news.formats)),
      busy
        ? button(stopping ? "Stopping…" : "Stop", () => call("grid/stop"))
        : h("button.primary", "Fill in the grid"),
    ]);
    return busy || news.cells.length;
  });
}

function shown({ verdict, text, cited }) {
  const content = [
    badge(verdict),
    text && h("b", text),
    cited && [h("q", cited.quote), h("small", cited.where)],
  ];
  return h(
    `td.${tone(verdict)}`,
    cited ? h("a.cell", { href: atQuote(cited) }, content) : h("div.cell", content),
  );
}
