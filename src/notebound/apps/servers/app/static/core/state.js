// What screens share. All that the user chose is the server's, so a second tab and a restart have it too.

import { call, poll } from "./api.js";

const changes = new EventTarget();
/** @type {Api.Status | null} */
let latest = null;
let [underWay, made] = [0, 0];

export const refresh = poll(new AbortController().signal, async () => {
  const before = made;
  const news = await call("status", {});
  if (underWay || made !== before) return true; // It may be from before the user's last change.
  latest = news;
  changes.dispatchEvent(new Event("change"));
  return news.shelf.reading || news.small_models.fetched !== null;
});

/**
 * Calls `listener` now, and whenever the status may have changed.
 * @type {(signal: AbortSignal, listener: (status: Api.Status) => void) => void}
 */
export function watch(signal, listener) {
  const tell = () => latest && listener(latest);
  changes.addEventListener("change", tell, { signal });
  tell();
}

/**
 * A call that changes the status.
 * @type {typeof call}
 */
export async function change(name, values) {
  underWay += 1;
  try {
    return await call(name, values);
  } finally {
    underWay -= 1;
    made += 1;
    await refresh();
  }
}
