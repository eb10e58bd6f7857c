// Files that are dropped on the page or picked. In a conversation they join it.

import { address, send } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { button, count, failure, guarded, h, reason, toast } from "../core/dom.js";
import { place } from "../core/place.js";
import { refresh, watch } from "../core/state.js";

let mostBytes = Infinity;
/** @type {((files: File[]) => Promise<void>) | null} */
let taker = null;

/**
 * Until the signal aborts, a drop is a draft for `take` to check, and does not go among the documents.
 * @type {(signal: AbortSignal, take: (files: File[]) => Promise<void>) => void}
 */
export function takeDrops(signal, take) {
  taker = take;
  document.body.classList.add("checking");
  signal.addEventListener("abort", () => {
    taker = null;
    document.body.classList.remove("checking");
  });
}

export function acceptDrops() {
  watch(new AbortController().signal, (status) => {
    mostBytes = status.upload_bytes;
  });
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  const drop = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      return toast("A folder is read where it lies. Add it with “Choose a folder”, under Documents.");
    }
    return (taker ?? add)([...event.dataTransfer.files]);
  };
  addEventListener("drop", guarded(drop));
}

/** @type {(words: string, kind?: string, take?: (files: File[]) => Promise<void>) => Child} */
export function picker(words, kind = "plain", take = add) {
  const onchange = () => {
    const files = [...(input.files ?? [])];
    input.value = ""; // Or the same file, once corrected, could not be picked again.
    return take(files);
  };
  /** @type {HTMLInputElement} */
  const input = h("input", { type: "file", multiple: take === add, hidden: true, onchange });
  return [button(words, () => input.click(), kind), input];
}

/** @type {(name: string, file: File, query?: Record<string, string>) => Promise<string | null>} */
export async function upload(name, file, query = {}) {
  if (file.size > mostBytes) throw new Error(`It is over the limit of ${mostBytes / 1e6} MB. Split it.`);
  return (await send(address(name, { name: file.name, ...query }), file)).json();
}

/** @param {File[]} files */
async function add(files) {
  const { session = "" } = place();
  const [added, problems] = [/** @type {string[]} */ ([]), /** @type {Child[]} */ ([])];
  for (const file of files) {
    toast(`Reading ${file.name}…`);
    try {
      let name = await upload("upload", file, { session });
      const if_taken = !name && (await askAbout(file.name));
      if (if_taken) name = await upload("upload", file, { session, if_taken });
      if (name) added.push(name);
    } catch (error) {
      problems.push(failure(`${file.name}: ${reason(error)}`));
    }
  }
  await refresh();
  dispatchEvent(new Event("added"));
  const what = added.length === 1 ? added[0] : count(added.length, "file");
  toast(added.length ? `Added ${what}${session && " to this conversation"}.` : "Nothing was added.");
  if (problems.length) dialog(`${count(problems.length, "file was", "files were")} not added`, {}, problems);
}

/** @type {(name: string) => Promise<string>} */
const askAbout = (name) =>
  new Promise((resolve) => {
    const box = dialog(
      `Replace ${name}?`,
      { Replace: () => resolve("replace"), "Keep both": () => resolve("keep_both") },
      h("p", "You dropped another file of this name before. If you keep both, both are searched."),
    );
    box.addEventListener("close", () => resolve(""));
  });
