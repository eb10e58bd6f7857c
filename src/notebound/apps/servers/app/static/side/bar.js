// The head of whatever stands beside the screen.

import { button, h } from "../core/dom.js";
import { beside, go } from "../core/place.js";

/** @param {string} title */
export const sideBar = (title) =>
  h(
    "div.toolbar.side",
    h("h2", { title }, title),
    button("✕", () => go(beside()), "ghost", { "aria-label": "Close" }),
  );
