// An answer: its outcome, its text with citations and doubts, and what was checked.

import { count, day, h, named } from "../core/dom.js";
import { atQuote } from "../core/place.js";

/** @type {Record<Api.Shown["verdict"], [tone: string, sign: string, words: string]>} */
const VERDICTS = {
  sure: ["good", "✓", "Answered"],
  unsure: ["warn", "?", "Not sure"],
  no_source: ["warn", "?", "No source"],
  not_found: ["none", "–", "Not found"],
  not_asked: ["none", "…", "Not asked yet"],
  stopped: ["none", "■", "Stopped"],
  interrupted: ["none", "■", "Interrupted"],
  running: ["none", "…", "Running"],
  waiting: ["warn", "…", "Waiting for you"],
  error: ["bad", "!", "Failed"],
  damaged: ["bad", "!", "Damaged"],
};

/** @param {Api.Shown["verdict"]} verdict */
export const tone = (verdict) => VERDICTS[verdict][0];
/** @param {Api.Shown["verdict"]} verdict */
export const badge = (verdict) => sign(...VERDICTS[verdict]);
/** @type {(tone: string, mark: string, words: string) => HTMLElement} */
export const sign = (kind, mark, words) =>
  h(`span.badge.${kind}`, h("i", { "aria-hidden": "true" }, mark), words);

/** @type {(quotes: Api.Quote[]) => Child} */
export const quoteCards = (quotes) => quotes.map((quote) => quoteCard(quote));

/** @param {Api.Quote} quote */
export function quoteCard(quote, href = atQuote(quote)) {
  const row = record(quote);
  const table = [!row && quote.headers && `Columns: ${quote.headers}`, quote.unit]
    .filter(Boolean)
    .join(" · ");
  return h(
    "a.quote",
    { href },
    row || h("q", { dir: "auto" }, quote.quote),
    table && h("small", table),
    h(
      "small",
      quote.number > 0 && h("span.number", `${quote.number}`),
      h("b", quote.work || quote.source),
      quote.work && ` · ${quote.source}`,
      ` · ${quote.where}`,
      quote.date && h("span.dated", " · ", day(quote.date)),
    ),
  );
}

/**
 * A row whose cells match its headers one for one, as each header with its cell.
 * @param {Api.Quote} row
 */
function record({ quote, headers }) {
  const [all, names] = [quote, headers].map((line) => line.split("|").map((cell) => cell.trim()));
  const cells = all.length > names.length && !all[0] && !all.at(-1) ? all.slice(1, -1) : all; // As in Markdown.
  if (cells.length < 2 || cells.length !== names.length || quote.includes("\n")) return null;
  const fields = cells.map((cell, at) => cell && h("span", h("small", names[at]), " ", h("span", cell)));
  return h("span.record", { dir: "auto" }, fields);
}

/** @type {(given: Api.Shown, ...actions: Child[]) => HTMLElement} */
export function answer(given, ...actions) {
  const doubts = given.unverified.map((doubt) => h("li", h("q", doubt.text), `: ${doubt.reason}`));
  const remarks = [
    ...given.sums.map((sum) => `Calculated: ${sum}.`),
    given.scope.length > 0 && `Looked only in ${named(given.scope)}.`,
    given.checked,
    ...given.caveats,
  ];
  const caution = given.verdict === "unsure" && h("small", " Read the sources before you rely on this.");
  const soFar = given.body.length
    ? "There is no answer yet. This is the work so far:"
    : "Nothing is noted yet.";
  return h(
    `div.answer.${tone(given.verdict)}`,
    { "data-verdict": given.verdict },
    h("div.row", h("p.gap", badge(given.verdict), caution), actions),
    given.value && h("p.value", given.value),
    given.remark && given.remark !== "Stopped." && h("p", given.remark),
    given.is_partial && h("p.quiet", soFar),
    prose(given.body),
    doubts.length > 0 && h("div.bar.warn", h("b", "Unverified"), h("ul", doubts)),
    quoteCards(given.sources),
    given.coverage.documents > 1 && coverage(given.coverage),
    remarks.some(Boolean) && h("p.small", remarks.filter(Boolean).join(" ")),
  );
}

/** @param {Api.Coverage} counts */
function coverage({ documents, searched, read, cited }) {
  const shares = Object.entries({ searched, "read, in whole or in part": read, cited }).map(([what, value]) =>
    h("label", h("meter", { value, max: documents }), `${value.toLocaleString("en")} ${what}`),
  );
  return h("p.small.row.coverage", `Of ${count(documents, "document")}:`, shares);
}

/** @param {Api.Shown["body"]} body */
export const prose = (body) => h("div.prose", { dir: "auto" }, body.map(node));

/** @type {(given: Api.Shown["body"][number]) => Child} */
function node(given) {
  if (typeof given === "string") return given;
  if (given.type === "Element") return h(given.name, { start: given.start }, given.children.map(node));
  if (given.type === "Day") return stop(given);
  if (given.type === "Doubted")
    return [given.text, " ", h("span.doubt", { title: given.reason }, "unverified")];
  if (given.alone) return quoteCard(given.quote);
  const { number, work, source, where } = given.quote;
  const label = `Source ${number}: ${work ? `${work}; ` : ""}${source}, ${where}`;
  return h("a.number", { href: atQuote(given.quote), title: label, "aria-label": label }, `${number}`);
}

/**
 * A stop on a timeline. Its quotes do not repeat its date.
 * @param {Api.Day} given
 */
function stop({ date, children }) {
  const element = h("section.day", h("h3", date ? day(date) : "No date"), children.map(node));
  for (const said of element.querySelectorAll(`.dated:has([datetime="${date}"])`)) said.remove();
  return element;
}
