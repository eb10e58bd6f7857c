// The chosen folders and their documents: browse, search, tick, and see what was left out.

import { call } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { button, count, day, debounced, empty, h, lastName, load, update } from "../core/dom.js";
import { atQuote } from "../core/place.js";
import { change, watch } from "../core/state.js";
import { quoteCards } from "../parts/answer.js";
import { adders, dropHint, hasDocuments, leftOut, lostFolders, reading } from "../parts/folders.js";

/** A search is no choice to store: its words would outlast the documents that they were about. */
let sought = "";

/** @type {View} */
export function documents(pane, _, signal) {
  const [folders, notices, ticks, results] = [h("div.stack"), h("div.stack"), h("div.ticks"), h("div.stack")];
  const search = h("input", { type: "search", "aria-label": "Search", placeholder: "Search names and text" });
  let [first, version, ticked] = [0, "", new Set()];

  const showTicks = () => {
    for (const box of results.querySelectorAll("input")) box.checked = ticked.has(box.value);
  };
  /** @type {(start?: number) => Promise<void>} */
  const show = async (start = 0) => {
    [first, sought] = [start, search.value];
    const opened = [...results.querySelectorAll("details")].map((one) => one.open);
    await load(results, () => listing(sought, start, show));
    for (const [at, one] of results.querySelectorAll("details").entries()) one.open = opened[at];
    showTicks();
  };
  search.value = sought;
  search.addEventListener("input", debounced(show));
  const column = h("div.column.stack", h("h1", "Documents"), folders, notices, search, results);
  pane.append(h("div.scroll", column), ticks);

  watch(signal, (status) => {
    const { shelf } = status;
    ticked = new Set(shelf.ticked);
    search.hidden = results.hidden = !hasDocuments(shelf) || !shelf.version;
    update(folders, [shelf.folders, shelf.lost, shelf.dropped], () => folderList(status));
    update(notices, [shelf.reading, shelf.failure, shelf.lost], () => [lostFolders(shelf), reading(shelf)]);
    update(ticks, ticked.size, () => ticked.size > 0 && tickBar(ticked.size));
    showTicks();
    if (version !== shelf.version && !shelf.reading) {
      version = shelf.version;
      show(first < shelf.count ? first : 0);
    }
  });
}

/** @param {Api.Status} status */
function folderList(status) {
  const { folders, lost, dropped } = status.shelf;
  /** @type {(name: string, about: string, action: string, act: Listener) => HTMLElement} */
  const row = (name, about, action, act) =>
    h(
      "li",
      { "data-key": about + name },
      h("span.gap", h("b", name), h("small.path", about)),
      button(action, act, "ghost", { "aria-label": `${action} ${name}` }),
    );
  const rows = [
    ...folders.map((folder) =>
      row(lastName(folder), lost.includes(folder) ? `Not found at ${folder}` : folder, "Remove", () =>
        change("folders/remove", { folder }),
      ),
    ),
    ...dropped.map((name) =>
      row(name, "Dropped here. Drop it again to replace it.", "Delete", () => remove(name)),
    ),
  ];
  const again = button("Read again", () => change("documents/refresh", { retry: true }));
  return [
    rows.length
      ? h("ul.list.folders", rows)
      : h("p.quiet", "No folder is chosen yet. Its files are only read, and never changed."),
    h(
      "div.row",
      adders(rows.length ? "plain" : "primary"),
      rows.length > 0 && again,
      h("span.small", dropHint(status)),
    ),
  ];
}

/** @param {string} name */
const remove = (name) =>
  dialog(
    `Delete ${name}?`,
    { Delete: () => change("documents/delete", { name }) },
    h(
      "p",
      "The app's copy goes for good, and its text leaves the index. Answers that quote it keep their quotes.",
    ),
  );

/** @param {number} number */
const tickBar = (number) =>
  h(
    "div.dock",
    h(
      "div.column.row",
      h("span.gap", `${count(number, "document")} ticked`),
      button("Clear", () => change("documents/clear", {})),
      h("a.primary", { href: "#ask" }, "Ask about these"),
    ),
  );

/** @type {(words: string, start: number, show: (start: number) => unknown) => Promise<Child>} */
async function listing(words, start, show) {
  const [found, hits] = await Promise.all([
    call("documents/list", { words, start }),
    call("documents/search", { words }),
  ]);
  const { names, total } = found;
  const end = start + names.length;
  const pages = total > names.length && [
    h("span.small", `${start + 1}–${end}`),
    button("Previous", () => show(Math.max(start - found.most, 0)), "ghost.repeats", { disabled: !start }),
    button("Next", () => show(end), "ghost.repeats", { disabled: end >= total }),
  ];
  const tickAll = button("Tick these", () => change("documents/tick", { names }), "ghost");
  const nothing = words.trim()
    ? empty("Nothing matches", h("p", "Try fewer words, or ask it as a question."))
    : empty("No document can be read here", h("p", "Choose another folder, or add files."));
  return [
    leftOut(found.skipped, "skipped"),
    leftOut(found.partly_read, "read only in part"),
    total > 0 && h("div.row", h("h2.gap", count(total, "document")), pages, tickAll),
    total > 0 &&
      h(
        "ul.list",
        names.map((name) => documentRow(name, found.dates[name])),
      ),
    hits.length > 0 && [h("h2", "In the text"), quoteCards(hits)],
    !total && !hits.length && nothing,
  ];
}

/** @type {(name: string, date?: string) => HTMLElement} */
function documentRow(name, date) {
  const onchange = () => change("documents/tick", { names: [name], on: box.checked });
  /** @type {HTMLInputElement} */
  const box = h("input", { type: "checkbox", value: name, "aria-label": `Tick ${name}`, onchange });
  return h(
    "li",
    { "data-key": name },
    box,
    h("a.gap", { href: atQuote({ source: name }) }, name),
    date && h("small", day(date)),
  );
}
