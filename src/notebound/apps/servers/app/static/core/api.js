// Talks to the server, whose calls are listed in app.py.

import { part } from "./dom.js";

const STOPPED = "notebound has stopped. Your work is saved: run “notebound app” and open its new address.";

/** @type {(name: string, query?: Record<string, string | number | boolean>) => URL} */
export function address(name, query = {}) {
  const pairs = Object.entries(query).map(([key, value]) => [key, `${value}`]);
  return new URL(`../api/${name}?${new URLSearchParams(pairs)}`, import.meta.url);
}

/** @type {<Name extends keyof Api.Takes>(name: Name, values: Api.Takes[Name]) => Promise<Api.Gives[Name]>} */
export const call = async (name, values) => (await send(address(name), JSON.stringify(values))).json();

/** @type {(url: URL, body?: BodyInit) => Promise<Response>} */
export async function send(url, body) {
  const response = await fetch(url, body === undefined ? {} : { method: "POST", body }).catch(() => null);
  const stopped = !response || response.status === 401;
  Object.assign(part("#offline"), { hidden: !stopped }, stopped && { innerText: STOPPED });
  if (stopped) throw new Error("notebound is not running.");
  if (response.ok) return response;
  const said = await response.json().catch(() => ({}));
  throw new Error(said.error ?? "Something went wrong. The terminal that runs notebound says more.");
}

/**
 * Calls `look` until the signal aborts: often while it returns true. Returns a function that calls it now,
 * and resolves when that is done. An open stream for each tab would soon use up a browser's six connections.
 * @type {(signal: AbortSignal, look: () => Promise<unknown>) => () => Promise<void>}
 */
export function poll(signal, look) {
  /** @type {(value?: unknown) => void} */
  let wake = () => {};
  /** @type {(() => void)[]} */
  const waiting = [];
  (async () => {
    while (!signal.aborted) {
      const told = waiting.splice(0);
      const active = await look().catch((error) => console.warn(error));
      for (const tell of told) tell();
      if (waiting.length) continue;
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, active ? 150 : 1500);
      });
    }
    for (const tell of waiting) tell();
  })();
  return () =>
    new Promise((resolve) => {
      if (signal.aborted) resolve();
      waiting.push(resolve);
      wake();
    });
}
