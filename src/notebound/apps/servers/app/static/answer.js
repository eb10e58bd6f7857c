// An answer: its outcome, its text with citations and doubts, and what was checked.

import { count, h } from "./dom.js";
import { atQuote } from "./state.js";

const VERDICTS = {
  sure: ["good", "✓", "Answered"],
  unsure: ["warn", "?", "Not sure"],
  not_found: ["none", "–", "Not found"],
  stopped: ["none", "■", "Stopped"],
  interrupted: ["none", "■", "Interrupted"],
  running: ["none", "…", "Running"],
  waiting: ["warn", "…", "Waiting for you"],
  error: ["bad", "!", "Failed"],
  damaged: ["bad", "!", "Damaged"],
};

export const tone = (verdict) => VERDICTS[verdict][0];

export function badge(verdict) {
  const [kind, sign, words] = VERDICTS[verdict];
  return h(`span.badge.${kind}`, h("i", { "aria-hidden": "true" }, sign), words);
}

export function quoteCard(cited) {
  const table = [cited.headers && `Columns: ${cited.headers}`, cited.unit].filter(Boolean).join(" · ");
  return h(
    "a.quote",
    { href: atQuote(cited) },
    h("q", { dir: "auto" }, cited.quote),
    table && h("small", table),
    h(
      "small",
      cited.id && h("span.number", cited.id.slice(1)),
      h("b", cited.work || cited.source),
      cited.work && ` · ${cited.source}`,
      ` · ${cited.where}`,
    ),
  );
}

export function answer(given) {
  const doubts = given.unverified.map((doubt) => h("li", h("q", doubt.text), `: ${doubt.reason}`));
  const remarks = [
    ...given.sums.map((sum) => `Calculated: ${sum}.`),
    given.scope.length > 0 &&
      `Looked only in ${given.scope.length > 3 ? count(given.scope.length, "document") : given.scope.join(", ")}.`,
    given.checked,
    given.skipped > 0 && `${count(given.skipped, "file")} could not be read, and went unsearched.`,
  ];
  return h(
    `div.answer.${tone(given.verdict)}`,
    { "data-verdict": given.verdict },
    h(
      "p",
      badge(given.verdict),
      given.verdict === "unsure" && h("small", " Read the sources before you rely on this."),
    ),
    given.value && h("p.value", given.value),
    given.remark && given.remark !== "Stopped." && h("p", given.remark),
    given.is_partial &&
      h(
        "p.quiet",
        given.body.length ? "There is no answer yet. These are the notes so far:" : "Nothing is noted yet.",
      ),
    h("div.prose", given.body.map(node)),
    doubts.length > 0 && h("div.bar.warn", h("b", "Unverified"), h("ul", doubts)),
    given.sources.map(quoteCard),
    remarks.some(Boolean) && h("p.small", remarks.filter(Boolean).join(" ")),
  );
}

function node(given) {
  if (typeof given === "string") return given;
  if (given.tag) return h(given.tag, { start: given.start }, given.children.map(node));
  if (given.doubt) return [given.text, " ", h("span.doubt", { title: given.doubt }, "unverified")];
  if (given.alone) return quoteCard(given.cited);
  const { id, work, source, where } = given.cited;
  const label = `Source ${id.slice(1)}: ${work ? `${work}; ` : ""}${source}, ${where}`;
  return h("a.number", { href: atQuote(given.cited), title: label, "aria-label": label }, id.slice(1));
}
