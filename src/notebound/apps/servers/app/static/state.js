// What screens share. Where the user is stands in the address, so reload and the back button keep it.

import { call, poll } from "./api.js";

const changes = new EventTarget();
const announce = () => changes.dispatchEvent(new Event("change"));
export let status = null;

export const refresh = poll(new AbortController().signal, async () => {
  status = await call("status");
  announce();
  return status.reading;
});

/** Calls `listener` now, and whenever the status or the ticks may have changed. */
export function watch(signal, listener) {
  changes.addEventListener("change", listener, { signal });
  if (status) listener();
}

export function place() {
  const [screen, query] = location.hash.slice(1).split("?");
  return { screen: screen || "ask", ...Object.fromEntries(new URLSearchParams(query)) };
}

export function link({ screen, ...values }) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  return `#${screen}${query.size ? "?" : ""}${query}`;
}

export const go = (to) => (location.hash = link(to));

/** The place that is open now, with something else beside it. */
export function beside(side = {}) {
  const { source, quote, line, leaf, notes, heading, ...main } = place();
  return { ...main, ...side };
}

export const atQuote = ({ source, quote, line }) => link(beside({ source, quote, line }));

/** What was typed or ticked outlasts a reload. It is kept for this tab alone, and goes with it. */
export const recall = (key, otherwise = "") => JSON.parse(sessionStorage.getItem(key)) ?? otherwise;
export const remember = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));

export function remembered(key, input) {
  input.value = recall(key, input.value);
  input.addEventListener("input", () => remember(key, input.value));
  return input;
}

export function setText(input, text) {
  input.value = text;
  input.dispatchEvent(new Event("input"));
}

export const ticked = () => recall(`ticked ${status?.folders}`, []);

export function tick(names) {
  remember(`ticked ${status.folders}`, [...new Set(names)]);
  announce();
}
