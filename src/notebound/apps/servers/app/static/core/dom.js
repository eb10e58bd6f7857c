// Builds elements. A string only ever becomes a text node, and the page's policy forbids any other way.

import { keepingFocus } from "./focus.js";

/** @type {WeakMap<Element, unknown>} What each element was last built from, or is being loaded with. */
const shown = new WeakMap();

/**
 * h("p.quiet", {title: "…"}, children). The attributes may be left out, and so may a child that is falsy.
 * @template {string} Name
 * @param {Name} name
 * @param {(Child | Attributes)[]} given
 */
export function h(name, ...given) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries((given[0]?.constructor === Object && given.shift()) || {})) {
    if (typeof value === "function") element.addEventListener(key.slice(2), guarded(value));
    else if (value === true) element.setAttribute(key, "");
    else if (value !== false && value != null) element.setAttribute(key, `${value}`);
  }
  element.append(...nodes(/** @type {Child[]} */ (given)));
  return /** @type {Built<Name>} */ (element);
}

/** @type {(child: Child) => (Node | string)[]} */
const nodes = (child) => (Array.isArray(child) ? child.flatMap(nodes) : child ? [child] : []);

/** @type {(element: HTMLElement, ...children: Child[]) => void} */
export const fill = (element, ...children) =>
  keepingFocus(element, () => element.replaceChildren(...nodes(children)));

/**
 * Like `fill`, but leaves the element and its typed text alone while `data` is the same.
 * @type {(element: HTMLElement, data: unknown, build: () => Child) => void}
 */
export function update(element, data, build) {
  const key = JSON.stringify(data) ?? "";
  if (shown.get(element) !== key) fill(element, build());
  shown.set(element, key);
}

/**
 * Keeps a child for each item. Only those that changed are built again, and the focus follows its key.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => string} keyOf
 * @param {(item: Item) => HTMLElement} build
 */
export function each(list, items, keyOf, build) {
  const known = new Map([...list.children].map((child) => [shown.get(child), child]));
  const wanted = items.map((item) => {
    const data = JSON.stringify(item);
    const child = known.get(data) ?? build(item);
    known.delete(data);
    shown.set(child, data);
    child.setAttribute("data-key", keyOf(item));
    return child;
  });
  keepingFocus(list, () => {
    for (const gone of known.values()) gone.remove();
    let next = list.firstElementChild;
    for (const child of wanted) {
      if (child === next) next = child.nextElementSibling;
      else list.insertBefore(child, next);
    }
    while (list.children.length > wanted.length) list.lastElementChild?.remove();
  });
}

/**
 * Fills the element with what `build` resolves to, or with its error. Only the latest call counts.
 * @type {(element: HTMLElement, build: () => Promise<Child>) => Promise<boolean>}
 */
export async function load(element, build) {
  const ticket = {};
  if (!shown.has(element) && !element.firstChild) fill(element, loading());
  shown.set(element, ticket);
  element.ariaBusy = "true";
  const children = await build().catch((error) => failure(error.message));
  if (shown.get(element) !== ticket) return false;
  fill(element, children);
  element.ariaBusy = "false";
  return true;
}

/** @type {(text: Child, onclick: Listener, kind?: string, more?: Attributes) => HTMLButtonElement} */
export const button = (text, onclick, kind = "plain", more = {}) =>
  h(`button.${kind}`, { type: "button", onclick, ...more }, text);

/** @type {(kind: string, submit: Listener, ...children: Child[]) => HTMLFormElement} */
export const form = (kind, submit, ...children) => h(`form.${kind}`, { onsubmit: submit }, children);

/** @type {(label: string, input: HTMLElement) => HTMLElement} */
export const field = (label, input) => h("label.field", h("span", label), input);
/** @type {(title: string, ...more: Child[]) => HTMLElement} */
export const empty = (title, ...more) => h("div.empty", h("h2", title), more);
export const loading = (text = "Loading…") => h("p.quiet.working", text);
/** @param {string} text */
export const failure = (text) => h("p.bar.bad", { role: "alert" }, text);
/** @type {(words: string, done?: number, total?: number) => HTMLElement} */
export const progress = (words, done, total) =>
  h("label.progress.small", words, h("progress", total ? { value: done, max: total } : {}));

/** @type {(number: number, noun: string, plural?: string) => string} */
export const count = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
/** @param {string} path */
export const lastName = (path) => path.split(/[\\/]/).filter(Boolean).pop() ?? path;
/** @param {string[]} names */
export const named = (names) => (names.length > 2 ? count(names.length, "document") : names.join(" and "));
/** @param {string} time */
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {string} date A day, a month or a year: "2024-12-10", "2024-12" or "2024". */
export function day(date) {
  const [, month, own] = date.split("-");
  const format = { year: "numeric", month: month && "short", day: own && "numeric", timeZone: "UTC" };
  const time = new Date(date);
  const words = time.toLocaleDateString([], /** @type {Intl.DateTimeFormatOptions} */ (format));
  return h("time", { datetime: date }, Number.isNaN(time.getTime()) ? date : words);
}

/** @param {string} selector */
export const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {() => unknown} work */
export function debounced(work) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, 150);
  };
}

/** @param {Child[]} children */
export function toast(...children) {
  const note = h("p", children);
  fill(part("#toast"), note);
  setTimeout(() => note.remove(), 4000 + 50 * note.textContent.length);
}

/**
 * A listener's failure is shown, and it is not started again while it runs.
 * @param {Function} listener
 */
export function guarded(listener) {
  let isRunning = false;
  return async (/** @type {Event} */ event) => {
    if (event.type === "submit") event.preventDefault();
    if (isRunning && ["click", "submit"].includes(event.type)) return;
    isRunning = true;
    try {
      await listener(event);
    } catch (error) {
      toast(reason(error));
    }
    isRunning = false;
  };
}

/** @param {unknown} error */
export const reason = (error) => (error instanceof Error ? error.message : `${error}`);
