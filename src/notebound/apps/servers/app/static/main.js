// Shows the screen that the address names, and what stands beside it.

import { fill, h, part } from "./core/dom.js";
import { markFocus } from "./core/focus.js";
import { beside, go, keepPlace, lastPlace, link, place } from "./core/place.js";
import { acceptDrops } from "./parts/drops.js";
import { ask } from "./screens/ask.js";
import { check } from "./screens/check.js";
import { compare } from "./screens/compare.js";
import { documents } from "./screens/documents.js";
import { grid } from "./screens/grid.js";
import { history } from "./screens/history.js";
import { model } from "./screens/model.js";
import { notebook } from "./screens/notebook.js";
import { cell } from "./side/cell.js";
import { claim } from "./side/claim.js";
import { notes } from "./side/notes.js";
import { source } from "./side/source.js";

/** @type {Record<string, [string, View]>} */
const SCREENS = {
  ask: ["Ask", ask],
  documents: ["Documents", documents],
  notebook: ["Notebook", notebook],
  check: ["Fact-check", check],
  grid: ["Grid", grid],
  compare: ["Compare", compare],
  sessions: ["History", history],
  model: ["Model", model],
};
const [main, aside, nav] = ["main", "aside", "nav"].map(part);
/** @type {Map<HTMLElement, {key: string, life: AbortController}>} */
const mounted = new Map();
let backToOpener = () => {};
let hasActed = false;

/**
 * A pane is built again only when its key changes, so opening a source leaves the answer as it is.
 * @type {(pane: HTMLElement, key: string, view?: View) => boolean}
 */
function mount(pane, key, view) {
  if (mounted.get(pane)?.key === key) return false;
  mounted.get(pane)?.life.abort();
  const life = new AbortController();
  mounted.set(pane, { key, life });
  pane.replaceChildren();
  pane.hidden = !view;
  view?.(pane, place(), life.signal);
  return true;
}

/** @type {(here: Here) => View | undefined} */
function sideOf(here) {
  if (here.source) return source;
  if (here.claim && here.check) return claim;
  if (here.cell && here.grid) return cell;
  return here.notes && here.session ? notes : undefined;
}

function show() {
  const here = place();
  const name = Object.hasOwn(SCREENS, here.screen) ? here.screen : "ask";
  keepPlace(beside());
  document.title = `${SCREENS[name][0]} · notebound`;
  fill(
    nav,
    Object.entries(SCREENS).map(([key, [title]]) =>
      h("a", { href: lastPlace(key), "aria-current": key === name && "page" }, title),
    ),
  );

  const focused = document.activeElement;
  if (mount(main, link(beside()), SCREENS[name][1]) && !main.contains(document.activeElement)) main.focus();
  const side = sideOf(here);
  if (main.contains(focused)) backToOpener = markFocus(main);
  if (!mount(aside, side ? link({ ...here, leaf: "", heading: "" }) : "", side)) return;
  if (focused?.matches("textarea")) return; // A source that opens by itself must not interrupt typing.
  if (main.contains(focused)) focused?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (side) aside.focus({ preventScroll: true });
  else backToOpener();
}

/**
 * The second click of a double click would repeat an action, or hit what has taken its button's place.
 * @param {MouseEvent} event
 */
function onlyOnce(event) {
  if (event.detail < 2) hasActed = Boolean(controlOf(event)?.matches(":not(.repeats)"));
  else if (hasActed) {
    event.preventDefault();
    event.stopPropagation();
  }
}

/** @param {Event} event */
const controlOf = ({ target }) => (target instanceof Element ? target.closest("a, button") : null);

addEventListener("hashchange", show);
addEventListener("mousedown", onlyOnce, { capture: true });
addEventListener("click", onlyOnce, { capture: true });
addEventListener("click", (event) => {
  // A link to the place that is open already goes there again.
  if (controlOf(event)?.getAttribute("href") === location.hash) dispatchEvent(new Event("hashchange"));
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !aside.hidden && !document.querySelector("dialog")) go(beside());
});
acceptDrops();
show();
