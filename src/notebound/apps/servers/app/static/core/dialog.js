// Modal forms. While one is open, what arrives behind it disturbs nothing.

import { button, failure, fill, form, h, part, reason } from "./dom.js";
import { markFocus } from "./focus.js";

/**
 * It closes once an action has succeeded, and shows the error if it has not. Enter takes the first.
 * @param {string} title
 * @param {Record<string, () => unknown>} actions By the words on their buttons.
 * @param {Child[]} children
 */
export function dialog(title, actions, ...children) {
  const [problem, restoreFocus] = [h("div"), markFocus(part("#panes"))];
  const [first, ...others] = Object.keys(actions);
  const take = (/** @type {string} */ action) => async () => {
    try {
      await actions[action]?.();
      box.close();
    } catch (error) {
      fill(problem, failure(reason(error)));
    }
  };
  const buttons = h(
    "div.row.end",
    button(first ? "Cancel" : "Close", () => box.close()),
    others.map((action) => button(action, take(action))),
    first && h("button.primary", first),
  );
  const onclose = () => {
    box.remove();
    restoreFocus();
  };
  const content = form("stack", take(first), h("h2", title), children, problem, buttons);
  const box = h("dialog", { "aria-label": title, onclose }, content);
  document.body.append(box);
  box.showModal();
  return box;
}
