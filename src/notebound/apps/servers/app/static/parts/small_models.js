// The offer to fetch the small models, and how far that has come.

import { button, failure, h, progress, update } from "../core/dom.js";
import { change, watch } from "../core/state.js";
import { hasDocuments } from "./folders.js";

const OFFER =
  "Small models find answers that are worded unlike the question, and check claims. They are fetched once " +
  "from the Hugging Face Hub, and run on this machine.";
const HERE = "They are here, so a question is matched by its meaning as well as its words.";

/** @param {boolean} fetch */
const decide = (fetch) => () => change("model/small", { fetch });

/**
 * Unless it is `always` shown, the offer is made only once.
 * @type {(signal: AbortSignal, always?: boolean) => HTMLElement}
 */
export function smallModels(signal, always = false) {
  const [element, bar] = [h("div.stack"), h("div.gap")];
  watch(signal, ({ shelf, small_models: { missing, megabytes, fetched, offered, failure: problem } }) => {
    const words = `Fetching the small models: ${fetched} of ${megabytes} MB`;
    update(bar, words, () => progress(words, fetched ?? 0, megabytes));
    const isOffered = always || problem || (offered && hasDocuments(shelf));
    update(element, [missing, fetched === null, isOffered], () => {
      if (fetched !== null) return h("div.row", bar, button("Cancel", decide(false)));
      if (!missing) return always && h("p.quiet", HERE);
      const buttons = [
        button(`Fetch them (${megabytes} MB)`, decide(true)),
        !always && button("Not now", decide(false), "ghost"),
      ];
      return isOffered && h("div.note", problem && failure(problem), h("p", OFFER), h("div.row", buttons));
    });
  });
  return element;
}
