// Where the user is stands in the address, so reload and the back button keep it.

/** @type {MainKey[]} */
const MAIN = ["session", "grid", "check", "notebook", "old", "now"];

/** @returns {Here} */
export function place() {
  const [screen, query] = location.hash.slice(1).split("?");
  return { ...Object.fromEntries(new URLSearchParams(query)), screen: screen || "ask" };
}

/** @param {Place} to */
export function link({ screen, ...values }) {
  const given = Object.entries(values).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([key, value]) => [key, `${value}`]));
  return `#${screen}${query.size ? "?" : ""}${query}`;
}

/** @param {Place} to */
export const go = (to) => location.assign(link(to));

/**
 * The place that is open now, with something else beside it.
 * @param {Omit<Place, "screen">} side
 * @returns {Place}
 */
export function beside(side = {}) {
  const here = place();
  return { screen: here.screen, ...Object.fromEntries(MAIN.map((key) => [key, here[key]])), ...side };
}

/** @param {{source: string, quote?: string, line?: number, value?: string}} at */
export const atQuote = ({ source, quote, line, value }) => link(beside({ source, quote, line, value }));

/**
 * Whose documents the open screen shows. Empty for the chosen folders.
 * @param {Here} here
 */
export function within(here) {
  const kind = /** @type {const} */ (["session", "grid", "check", "notebook"]).find((key) => here[key]);
  return kind ? `${kind}:${here[kind]}` : "";
}

/** Each tab has its own last place on each screen. */
export const lastPlace = (/** @type {string} */ screen) => sessionStorage.getItem(screen) ?? `#${screen}`;
export const keepPlace = (/** @type {Place} */ at) => sessionStorage.setItem(at.screen, link(at));

/** @param {Place} deleted */
export function forgetPlace(deleted) {
  if (lastPlace(deleted.screen) === link(deleted)) sessionStorage.removeItem(deleted.screen);
  if (link(beside()) === link(deleted)) go({ screen: deleted.screen });
  else dispatchEvent(new Event("hashchange"));
}
