// What stands in a box is stored as it is typed. A conversation's is stored, and deleted, with it.

import { address, call } from "./api.js";
import { watch } from "./state.js";

/**
 * Returns a function to give the stored texts to, whenever they come.
 * @type {(box: string, input: Box, signal: AbortSignal, session?: string) => (typed: Record<string, string>) => void}
 */
export function stored(box, input, signal, session = "") {
  /** Texts of this tab, which the server may yet tell of. They must not undo what was typed after them. */
  const own = new Set();
  let [seen, saved, isSaving] = ["", "", false];

  async function save() {
    own.add(seen).add(input.value);
    if (isSaving) return;
    isSaving = true;
    try {
      while (saved !== input.value) {
        const text = input.value;
        await call("typed", { box, text, session });
        saved = text;
      }
    } catch (error) {
      console.warn(error);
    }
    isSaving = false;
  }

  const leave = () =>
    saved !== input.value &&
    navigator.sendBeacon(address("typed"), JSON.stringify({ box, text: input.value, session }));
  input.addEventListener("input", save);
  addEventListener("pagehide", leave, { signal });

  return (typed) => {
    const text = typed[box] ?? "";
    const isNews = text !== seen && !own.has(text) && !isSaving;
    seen = text;
    if (isNews) input.value = saved = text;
    if (text === input.value && !isSaving) own.clear();
  };
}

/**
 * For a box that belongs to no conversation.
 * @type {<Input extends Box>(box: string, input: Input, signal: AbortSignal) => Input}
 */
export function remembered(box, input, signal) {
  const take = stored(box, input, signal);
  watch(signal, (status) => take(status.typed));
  return input;
}

/** @type {(input: Box, text: string) => void} */
export function setText(input, text) {
  input.value = text;
  input.dispatchEvent(new Event("input"));
}

/**
 * Empties the box at once, so that nothing is sent twice. The text comes back if `take` fails.
 * @type {(input: Box, take: (text: string) => Promise<unknown>) => Promise<void>}
 */
export async function handIn(input, take) {
  const text = input.value;
  if (!text.trim()) return;
  setText(input, "");
  try {
    await take(text);
  } catch (error) {
    setText(input, [text, input.value].filter(Boolean).join(" "));
    throw error;
  }
}
