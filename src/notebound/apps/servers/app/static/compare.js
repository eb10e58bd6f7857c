// Two versions of a document side by side, clause by clause.

import { call } from "./api.js";
import { count, empty, field, fill, form, h, load } from "./dom.js";
import { atQuote, go } from "./state.js";

export function compare(pane, { old = "", now = "" }) {
  const names = h("datalist", { id: "names" });
  const suggest = async (words) =>
    fill(
      names,
      (await call("documents/list", { words })).names.map((value) => h("option", { value })),
    );
  const offer = ({ target }) => suggest(target.value);
  const chooser = (value) =>
    h("input", {
      value,
      list: "names",
      required: true,
      placeholder: "Type a document's name",
      oninput: offer,
      onfocus: offer,
    });
  const [first, second, result] = [chooser(old), chooser(now), h("div.stack")];
  const start = () => go({ screen: "compare", old: first.value, now: second.value });
  const choice = form(
    "form.versions",
    start,
    field("Earlier version", first),
    field("Later version", second),
    h("button.primary", "Compare"),
    names,
  );
  pane.append(h("div.scroll", h("div.column.wide.stack", h("h1", "Compare two versions"), choice, result)));

  load(result, async () => {
    if (!old || !now)
      return empty(
        "Choose two of your documents",
        h("p", "They may be in different formats. Changed figures, dates and negations come first."),
      );
    const { changes, warnings } = await call("source/compare", { old, new: now });
    return [
      warnings.map((warning) => h("p.bar.warn", `Not compared: ${warning}`)),
      changes.length ? h("p.quiet", count(changes.length, "change")) : empty("No change in the wording"),
      changes.map((change) => card(change, old, now)),
    ];
  });
}

function card({ kind, moved, flags, pieces, old, new: now }, oldName, newName) {
  const side = (clause, source, own, tag) => {
    if (!clause) return h("p.quiet", "Not in this version");
    const words = pieces.map((piece) =>
      piece.kind === own ? h(tag, piece.text) : piece.kind === "same" && piece.text,
    );
    const href = atQuote({ source, line: clause.line });
    return h(
      "div",
      h("p", { dir: "auto" }, words),
      h("a.small", { href }, [source, clause.place, clause.section].filter(Boolean).join(" · ")),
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
