// Choosing folders, and how far they have been read.

import { call } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import {
  button,
  count,
  failure,
  field,
  fill,
  h,
  lastName,
  loading,
  named,
  progress,
  reason,
  update,
} from "../core/dom.js";
import { change } from "../core/state.js";
import { picker } from "./drops.js";

/** @param {Api.Shelf} shelf */
export const hasDocuments = (shelf) => shelf.folders.length + shelf.dropped.length > 0;

/** @param {Api.Status} status */
export const dropHint = (status) =>
  `Or drop files anywhere on this page, up to ${status.upload_bytes / 1e6} MB each.`;

export const adders = (kind = "plain") => [
  button("Choose a folder", chooseFolder, kind),
  picker("Add files"),
];

/** @param {Api.Shelf} shelf */
export function whereFrom({ folders, lost, dropped }) {
  const present = folders.filter((folder) => !lost.includes(folder)).map(lastName);
  return [...present, ...(dropped.length ? [count(dropped.length, "dropped file")] : [])].join(", ");
}

const clearTicks = () => change("documents/clear", {});

/**
 * What new work is narrowed to, with the way back.
 * @type {(names: string[], clear?: HTMLElement) => Child}
 */
export const onlyIn = (names, clear = button("Clear", clearTicks, "link")) =>
  names.length
    ? [h("span", { title: names.join("\n") }, `Only in ${named(names)} `), clear]
    : "In all documents";

/** @param {Api.Shelf} shelf */
export function reading(shelf) {
  if (shelf.failure) return failure(shelf.failure);
  if (!shelf.reading || !hasDocuments(shelf)) return null;
  const [done, total] = shelf.reading;
  const words = `Reading ${done.toLocaleString("en")} of ${count(total, "file")}`;
  return progress(total ? words : "Looking for new and changed files", done, total);
}

/** @param {Api.Shelf} shelf */
export const lostFolders = ({ lost }) =>
  lost.map((folder) =>
    h(
      "p.bar.warn",
      `${folder} cannot be found, so it is not searched. Put it back, or `,
      button("remove it from the list", () => change("folders/remove", { folder }), "link"),
      ".",
    ),
  );

/** @type {(files: Api.SkippedFile[], what: string) => Child} */
export function leftOut(files, what) {
  const rows = files.slice(0, 500).map(({ source, reason }) => h("li", h("b", source), `: ${reason}`));
  const more = files.length > rows.length && h("li", "“notebound index --folder DIR” lists the rest.");
  const summary = h("summary", `${count(files.length, "file")} ${what}`);
  return files.length > 0 && h("details.bar.warn", summary, h("ul", rows, more));
}

/** @param {{only: string[], folders: string[]}} work A grid or a fact-check. */
export const askedOf = ({ only, folders }) => (only.length ? named(only) : folders.map(lastName).join(", "));

function chooseFolder() {
  const path = h("input", { required: true, spellcheck: "false" });
  const [drives, list, problem] = [h("div.row"), h("div.browser", loading()), h("div")];
  let latest = "";
  /** @type {(words: string, folder: string, kind?: string) => HTMLElement} */
  const entry = (words, folder, kind = "ghost") =>
    button(words, async () => (await open(folder)) && list.querySelector("button")?.focus(), kind);

  /**
   * A folder that cannot be opened leaves the list as it is, so that there is a way on.
   * @param {string} folder
   */
  async function open(folder) {
    latest = folder;
    const found = await call("folders/browse", { folder }).catch(reason);
    if (folder !== latest) return false;
    fill(problem, typeof found === "string" && failure(found));
    if (typeof found === "string") return false;
    if (!path.value || folder !== "~") path.value = found.path;
    update(drives, found.drives, () => found.drives.map((drive) => entry(drive, drive, "plain")));
    const up = found.parent !== found.path && entry("↑ Up one level", found.parent);
    fill(
      list,
      up,
      found.folders.map(([name, inside]) => entry(`${name} ›`, inside)),
    );
    return true;
  }

  const add = () => change("folders/add", { folder: path.value });
  const typed = field("Paste its path, or find it below", path);
  dialog("Choose a folder", { "Use this folder": add }, typed, drives, list, problem);
  open("~");
}
