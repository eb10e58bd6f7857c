// Talks to the server, whose calls are listed in server.py.

const STOPPED = "notebound has stopped. Your work is saved: run “notebound app” and open its new address.";

export const address = (name, query = {}) =>
  new URL(`api/${name}?${new URLSearchParams(query)}`, import.meta.url);
export const call = async (name, values = {}) => (await send(address(name), JSON.stringify(values))).json();

export async function send(url, body) {
  const response = await fetch(url, body === undefined ? {} : { method: "POST", body }).catch(() => null);
  const stopped = !response || response.status === 401;
  Object.assign(document.getElementById("offline"), { hidden: !stopped }, stopped && { innerText: STOPPED });
  if (stopped) throw new Error("notebound is not running.");
  if (response.ok) return response;
  const said = await response.json().catch(() => ({}));
  throw new Error(said.error ?? "Something went wrong. The terminal that runs notebound says more.");
}

/**
 * Calls `look` until the signal aborts: often while it returns true. Returns a function that calls it now.
 * An open stream for each tab would soon use up the six connections that a browser allows.
 */
export function poll(signal, look) {
  let wake = () => {};
  let woken = false;
  (async () => {
    while (!signal.aborted) {
      woken = false;
      const active = await look().catch((error) => console.warn(error));
      if (!woken) await new Promise((resolve) => setTimeout((wake = resolve), active ? 150 : 1500));
    }
  })();
  return () => ((woken = true), wake());
}
