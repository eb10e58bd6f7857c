// Every conversation, from the page or the terminal: search, reopen, rename and delete.

import { call, poll } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import {
  button,
  count,
  debounced,
  each,
  empty,
  failure,
  field,
  h,
  loading,
  reason,
  toast,
  update,
  when,
} from "../core/dom.js";
import { forgetPlace, link } from "../core/place.js";
import { badge } from "../parts/answer.js";

/** A search is no choice to store: its words would outlast the conversations that they were about. */
let sought = "";

/** @type {View} */
export function history(pane, _, signal) {
  const search = h("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: "Search questions and answers",
  });
  const [list, below] = [h("ul.list"), h("div.stack", loading())];
  let most = 50;

  /** @param {Api.Conversed} session */
  function rename({ id, title }) {
    const input = h("input", { value: title, maxlength: 200 });
    const save = () => call("sessions/rename", { session: id, title: input.value }).then(look);
    dialog("Rename", { Save: save }, field("Title", input));
    input.select();
  }

  /** @param {Api.Conversed} session */
  function remove({ id, title }) {
    const confirmed = async () => {
      const kept = await call("sessions/delete", { session: id });
      if (kept.length) toast(`Deleted. Kept ${kept.join(". Kept ")}.`);
      forgetPlace({ screen: "ask", session: id });
      await look();
    };
    const stays =
      " goes for good. Your documents and your notebook stay, and anything else that stays is named.";
    dialog("Delete this conversation?", { Delete: confirmed }, h("p", h("q", title), stays));
  }

  /** @param {Api.Conversed} session */
  function row(session) {
    const title = h(
      "a",
      { href: link({ screen: "ask", session: session.id }) },
      session.title.slice(0, 200) || session.id,
    );
    return h(
      "li",
      h("span.gap", title, h("small.path", `${when(session.updated)} · ${count(session.turns, "question")}`)),
      badge(session.verdict),
      button("Rename", () => rename(session), "ghost"),
      button("Delete", () => remove(session), "ghost"),
    );
  }

  const more = () => {
    most *= 2;
    return look();
  };
  search.value = sought;
  const look = poll(signal, async () => {
    sought = search.value;
    try {
      const found = await call("sessions/list", { words: sought, most });
      each(list, found, (session) => session.id, row);
      const isFull = found.length === most;
      update(below, [found.length > 0, isFull, !sought], () =>
        found.length ? isFull && button("Show more", more) : nothing(sought),
      );
    } catch (error) {
      update(below, reason(error), () => failure(reason(error)));
    }
  });

  search.addEventListener("input", debounced(look));
  pane.append(h("div.scroll", h("div.column.stack", h("h1", "History"), search, list, below)));
}

/** @param {string} words */
const nothing = (words) =>
  words
    ? empty("Nothing matches", h("p", "Try fewer words."))
    : empty(
        "No conversations yet",
        h("p", h("a", { href: "#ask" }, "Ask a question"), ". Those from the terminal appear here too."),
      );
