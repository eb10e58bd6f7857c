// The notes of a conversation, which are the agent's working memory.

import { call, poll } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { button, each, empty, failure, form, h, loading, reason, update } from "../core/dom.js";
import { handIn, stored } from "../core/typed.js";
import { quoteCard } from "../parts/answer.js";
import { sideBar } from "./bar.js";

/** @type {Record<Api.Noted["state"], string>} */
const STATES = {
  checked: "Quote checked",
  unchecked: "Not checked",
  changed: "Its source has changed since",
  gone: "Its source is gone",
};

/** @type {View} */
export function notes(pane, { session = "" }, signal) {
  const [list, below] = [h("div.stack"), h("div", loading())];
  const input = h("input", { "aria-label": "A note of your own", placeholder: "Add a note of your own" });
  const takeTyped = stored("note", input, signal, session);
  const add = () => handIn(input, (text) => call("notes/add", { session, text }).then(look));
  pane.append(
    sideBar("Notes"),
    h("div.scroll.sheet", list, below),
    form("dock.row", add, input, h("button.plain", "Add")),
  );

  /** @param {Api.Noted} note */
  function edit({ line, text, quote }) {
    const box = h("textarea", { rows: 5, "aria-label": "The note" }, quote ? line : text);
    const warning =
      quote && h("p.small", "A note that you change counts as your own, and no longer as checked.");
    const save = () => call("notes/change", { session, line, text: box.value }).then(look);
    dialog("Edit the note", { Save: save }, box, warning);
  }

  /** @param {Api.Noted} note */
  function remove({ line }) {
    const confirmed = () => call("notes/delete", { session, line }).then(look);
    dialog("Delete this note?", { Delete: confirmed }, h("p.quiet", line));
  }

  /** @param {Api.Noted} note */
  const card = (note) =>
    h(
      "div.note",
      note.text && h("p", { dir: "auto" }, note.text),
      note.quote && quoteCard(note.quote),
      h(
        "div.row",
        h("span.gap", h(note.quote && note.state !== "checked" ? "span.doubt" : "small", STATES[note.state])),
        button("Edit", () => edit(note), "ghost"),
        button("Delete", () => remove(note), "ghost"),
      ),
    );

  const look = poll(signal, async () => {
    try {
      const read = await call("notes/read", { session });
      takeTyped(read.typed);
      each(list, read.notes, (note) => note.line, card);
      const hint = h("p", "What the agent finds is kept here, and it reads the notes that you add.");
      update(below, !read.notes.length, () => !read.notes.length && empty("No notes yet", hint));
    } catch (error) {
      update(below, reason(error), () => failure(reason(error)));
    }
  });
}
