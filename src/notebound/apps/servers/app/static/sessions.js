// Every conversation, from the page or the terminal: search, reopen, rename and delete.

import { badge } from "./answer.js";
import { call } from "./api.js";
import { button, count, debounced, dialog, empty, field, h, load, toast } from "./dom.js";
import { link, recall, remember, remembered } from "./state.js";

export function sessions(pane) {
  const search = remembered(
    "sessions",
    h("input", { type: "search", "aria-label": "Search", placeholder: "Search questions and answers" }),
  );
  const list = h("div.stack");
  let most = 50;

  function rename({ id, title }) {
    const input = h("input", { value: title, maxlength: 200 });
    dialog(
      "Rename",
      "Save",
      () => call("sessions/rename", { session: id, title: input.value }).then(show),
      field("Title", input),
    );
  }

  function remove({ id, title }) {
    const confirmed = async () => {
      const kept = await call("sessions/delete", { session: id });
      if (kept.length) toast(`Deleted. Kept ${kept.join(". Kept ")}.`);
      if (recall("place ask") === link({ screen: "ask", session: id })) remember("place ask", "#ask");
      dispatchEvent(new Event("hashchange"));
      show();
    };
    dialog(
      "Delete this conversation?",
      "Delete",
      confirmed,
      h("p", h("q", title), " goes for good. Your documents stay, and anything else that stays is named."),
    );
  }

  const row = (session) => {
    const when = new Date(session.updated).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const title = h(
      "a",
      { href: link({ screen: "ask", session: session.id }) },
      session.title.slice(0, 200) || session.id,
    );
    return h(
      "li",
      h("span.gap", title, h("small.path", `${when} · ${count(session.turns, "question")}`)),
      badge(session.verdict),
      button("Rename", () => rename(session), "ghost"),
      button("Delete", () => remove(session), "ghost"),
    );
  };

  const show = () =>
    load(list, async () => {
      const found = await call("sessions/list", { words: search.value, most });
      if (found.length)
        return [
          h("ul.list", found.map(row)),
          found.length === most && button("Show more", () => ((most *= 2), show())),
        ];
      if (search.value) return empty("Nothing matches", h("p", "Try fewer words."));
      return empty(
        "No conversations yet",
        h("p", h("a", { href: "#ask" }, "Ask a question"), ". Those from the terminal appear here too."),
      );
    });

  search.addEventListener("input", debounced(show));
  pane.append(h("div.scroll", h("div.column.stack", h("h1", "History"), search, list)));
  show();
}
