// The box that a question is typed in.

import { failure, fill, form, h, reason } from "../core/dom.js";
import { handIn } from "../core/typed.js";

/** @param {(text: string) => Promise<unknown>} ask */
export function composer(ask) {
  const input = h("textarea", { rows: 1, "aria-label": "Your question", dir: "auto" });
  const [scope, stopper, problem] = [h("span.small.scope"), h("span"), h("div")];
  const submit = h("button.primary", "Ask");

  function send() {
    fill(problem);
    handIn(input, ask).catch((error) => fill(problem, failure(reason(error))));
  }

  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  });
  const element = form("composer", send, problem, input, h("div.row", scope, stopper, submit));
  return { element, input, scope, stopper, submit };
}
