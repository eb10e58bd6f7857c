// Shows the screen that the address names. A screen is a function of an element, the place and a signal.

import { ask } from "./ask.js";
import { compare } from "./compare.js";
import { documents } from "./documents.js";
import { fill, h } from "./dom.js";
import { acceptDrops } from "./folders.js";
import { grid } from "./grid.js";
import { model } from "./model.js";
import { notes } from "./notes.js";
import { sessions } from "./sessions.js";
import { source } from "./source.js";
import { beside, go, link, place, recall, remember } from "./state.js";

const SCREENS = {
  ask: ["Ask", ask],
  documents: ["Documents", documents],
  grid: ["Grid", grid],
  compare: ["Compare", compare],
  sessions: ["History", sessions],
  model: ["Model", model],
};
const [main, aside, nav] = ["main", "aside", "nav"].map((tag) => document.querySelector(tag));
let opener = null;

/** A pane is built again only when its key changes, so opening a source leaves the answer as it is. */
function mount(pane, key, screen) {
  if (pane.key === key) return false;
  pane.life?.abort();
  Object.assign(fill(pane), { key, life: new AbortController(), hidden: !screen });
  screen?.(pane, place(), pane.life.signal);
  return true;
}

function show() {
  const now = place();
  const name = Object.hasOwn(SCREENS, now.screen) ? now.screen : "ask";
  remember(`place ${name}`, link(beside()));
  document.title = `${SCREENS[name][0]} · notebound`;
  const tab = ([key, [title]]) =>
    h("a", { href: recall(`place ${key}`, `#${key}`), "aria-current": key === name && "page" }, title);
  fill(nav, Object.entries(SCREENS).map(tab));

  const focused = document.activeElement;
  if (mount(main, link(beside()), SCREENS[name][1]) && !main.contains(document.activeElement)) main.focus();
  const side = now.source ? source : now.notes && now.session ? notes : null;
  if (!mount(aside, side && link({ ...now, leaf: "", heading: "" }), side)) return;
  if (focused.matches("textarea")) return; // A source that opens by itself must not interrupt typing.
  if (main.contains(focused)) opener = focused;
  (side ? aside : opener)?.focus({ preventScroll: true });
}

addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !aside.hidden && !document.querySelector("dialog")) go(beside());
});
acceptDrops();
show();
