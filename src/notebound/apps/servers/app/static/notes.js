// The notes of a conversation. One is edited in a dialog, so those that arrive meanwhile disturb nothing.

import { quoteCard } from "./answer.js";
import { call, poll } from "./api.js";
import { button, dialog, empty, failure, fill, form, h, loading, update } from "./dom.js";
import { sideBar } from "./source.js";
import { remembered, setText } from "./state.js";

export function notes(pane, { session }, signal) {
  const list = h("div.stack", loading());
  const input = remembered(
    `note ${session}`,
    h("input", { required: true, "aria-label": "A note of your own", placeholder: "Add a note of your own" }),
  );
  const send = (name, values) => call(`notes/${name}`, { session, ...values }).then(look);
  const add = () => send("add", { text: input.value }).then(() => setText(input, ""));
  pane.append(
    sideBar("Notes"),
    h("div.scroll.sheet", list),
    form("form.dock.row", add, input, h("button.plain", "Add")),
  );

  function edit({ line, text, cited }) {
    const box = fill(
      h("textarea", { rows: 5, required: true, "aria-label": "The note" }),
      cited ? line : text,
    );
    const warning =
      cited && h("p.small", "A note that you change counts as your own, and no longer as checked.");
    dialog("Edit the note", "Save", () => send("change", { line, text: box.value }), box, warning);
  }

  const remove = ({ line }) =>
    dialog("Delete this note?", "Delete", () => send("change", { line, text: "" }), h("p.quiet", line));

  const card = (note) =>
    h(
      "div.note",
      note.text && h("p", { dir: "auto" }, note.text),
      note.cited && quoteCard(note.cited),
      h(
        "div.row",
        h(
          "span.small.gap",
          note.stale ? "Its source has changed since" : note.cited ? "Quote checked" : "Not checked",
        ),
        button("Edit", () => edit(note), "ghost"),
        button("Delete", () => remove(note), "ghost"),
      ),
    );

  const none = () =>
    empty(
      "No notes yet",
      h("p", "What the agent finds is kept here. Select words in a source to keep them too."),
    );
  const look = poll(signal, () =>
    call("notes/read", { session }).then(
      (found) => update(list, found, () => (found.length ? found.map(card) : none())),
      (error) => update(list, error.message, () => failure(error.message)),
    ),
  );
}
