// The first question of a conversation, or the welcome where there are no documents yet.

import { call } from "../core/api.js";
import { count, h, loading, update } from "../core/dom.js";
import { go } from "../core/place.js";
import { watch } from "../core/state.js";
import { remembered } from "../core/typed.js";
import { composer } from "../parts/composer.js";
import { adders, dropHint, hasDocuments, lostFolders, onlyIn, reading, whereFrom } from "../parts/folders.js";
import { smallModels } from "../parts/small_models.js";
import { conversation, unseen } from "./conversation.js";

/** @type {View} */
export function ask(pane, { session }, signal) {
  if (session) return conversation(pane, session, signal);
  const box = composer(async (text) => {
    const begun = await call("talk/ask", { text });
    unseen.add(begun);
    go({ screen: "ask", session: begun });
  });
  const [intro, notices] = [h("div.stack", loading()), h("div.stack")];
  box.input.placeholder = "Ask a question about your documents";
  box.element.hidden = true;
  remembered("question", box.input, signal);
  pane.append(h("div.scroll", h("div.column.start", intro, box.element, notices, smallModels(signal))));

  watch(signal, (status) => {
    const { shelf } = status;
    const [from, wasHidden] = [whereFrom(shelf), box.element.hidden];
    box.element.hidden = !from;
    if (from && wasHidden) {
      const focus = () => box.input.focus();
      document.querySelector("dialog")?.addEventListener("close", focus, { signal });
      focus();
    }
    update(intro, [from, shelf.count], () => (from ? invitation(shelf) : welcome(status)));
    update(box.scope, shelf.ticked, () => onlyIn(shelf.ticked));
    const isEmpty = from && hasDocuments(shelf) && !shelf.reading && !shelf.count && !shelf.failure;
    update(notices, [shelf.reading, shelf.failure, shelf.lost, isEmpty], () => [
      lostFolders(shelf),
      reading(shelf),
      isEmpty &&
        h("p.bar.warn", "No document here can be read. ", toDocuments("See why, or add others"), "."),
    ]);
  });
}

/** @param {string} words */
const toDocuments = (words) => h("a", { href: "#documents" }, words);

/** @param {Api.Shelf} shelf */
const invitation = (shelf) => [
  h("h1", "What do you want to know?"),
  h(
    "p.quiet",
    `${shelf.count ? count(shelf.count, "document") : "The documents"}: `,
    toDocuments(whereFrom(shelf)),
    ". Code checks every quote against its source.",
  ),
];

/** @param {Api.Status} status */
const welcome = (status) => [
  h("h1", "Answers from your documents, with the quote on its page"),
  h(
    "p.quiet",
    "Choose a folder of PDFs, Word files, workbooks, slides or mail. They are read on this machine, and never changed.",
  ),
  h("div.dropzone", h("div.row", adders("primary")), h("p.small", dropHint(status))),
];
