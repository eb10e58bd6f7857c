// Two versions of a document side by side, clause by clause.

import { call } from "../core/api.js";
import { count, empty, field, fill, form, h, load, loading } from "../core/dom.js";
import { atQuote, go } from "../core/place.js";
import { remembered, setText } from "../core/typed.js";

/** @type {View} */
export function compare(pane, { old = "", now = "" }, signal) {
  const [names, result] = [h("datalist", { id: "names" }), h("div.stack")];

  /** @type {(box: string, name: string) => HTMLInputElement} */
  function chooser(box, name) {
    const offer = async () => {
      const found = await call("documents/list", { words: input.value });
      fill(
        names,
        found.names.map((value) => h("option", { value })),
      );
    };
    const placeholder = "Type a document's name";
    /** @type {HTMLInputElement} */
    const input = h("input", { list: "names", required: true, placeholder, oninput: offer, onfocus: offer });
    remembered(box, input, signal);
    if (name) setText(input, name);
    return input;
  }

  const [first, second] = [chooser("earlier", old), chooser("later", now)];
  const show = () => {
    fill(result, loading("Comparing…"));
    return load(result, () => changes(old, now));
  };
  const start = () =>
    first.value === old && second.value === now
      ? show()
      : go({ screen: "compare", old: first.value, now: second.value });
  const choice = form(
    "versions",
    start,
    field("Earlier version", first),
    field("Later version", second),
    h("button.primary", "Compare"),
    names,
  );
  pane.append(h("div.scroll", h("div.column.wide.stack", h("h1", "Compare two versions"), choice, result)));
  show();
}

/** @type {(old: string, now: string) => Promise<Child>} */
async function changes(old, now) {
  const hint = h("p", "They may be in different formats. Changed figures, dates and negations come first.");
  if (!old || !now) return empty("Choose two of your documents", hint);
  const found = await call("source/compare", { old, new: now });
  return [
    found.warnings.map((warning) => h("p.bar.warn", `Not compared: ${warning}`)),
    found.changes.length
      ? h("p.quiet", count(found.changes.length, "change"))
      : empty("No change in the wording"),
    found.changes.map((change) => card(change, old, now)),
  ];
}

/** @type {(change: Api.Change, oldName: string, newName: string) => HTMLElement} */
function card({ kind, moved, flags, pieces, old, new: now }, oldName, newName) {
  /** @type {(clause: Api.Change["old"], source: string, own: string, tag: string) => HTMLElement} */
  const side = (clause, source, own, tag) => {
    if (!clause) return h("p.quiet", "Not in this version");
    const words = pieces.map((piece) =>
      piece.kind === own ? h(tag, piece.text) : piece.kind === "same" && piece.text,
    );
    const where = [source, clause.place, clause.section].filter(Boolean).join(" · ");
    return h(
      "div",
      h("p", { dir: "auto" }, words),
      h("a.small", { href: atQuote({ source, line: clause.line }) }, where),
    );
  };
  const title = moved && kind === "changed" ? "moved and changed" : kind;
  return h(
    "section.note.change",
    h(
      "h2",
      title,
      flags.map((flag) => h("span.doubt", flag)),
    ),
    side(old, oldName, "removed", "del"),
    side(now, newName, "added", "ins"),
  );
}
