// The chosen folders and their documents: browse, search, tick, and see what was left out.

import { quoteCard } from "./answer.js";
import { call } from "./api.js";
import { button, count, debounced, empty, h, lastName, load, update } from "./dom.js";
import { adders, dropHint, reading } from "./folders.js";
import { atQuote, refresh, remembered, status, tick, ticked, watch } from "./state.js";

export function documents(pane, _, signal) {
  const [folders, progress, ticks, results] = [h("div.stack"), h("div"), h("div.ticks"), h("div.stack")];
  const search = remembered(
    "search",
    h("input", { type: "search", "aria-label": "Search", placeholder: "Search names and text" }),
  );
  const show = (start = 0) => load(results, () => listing(search.value, start, show));
  search.addEventListener("input", debounced(show));
  pane.append(
    h("div.scroll", h("div.column.stack", h("h1", "Documents"), folders, progress, search, results)),
    ticks,
  );

  let readings = null;
  watch(signal, () => {
    search.hidden = results.hidden = !status.folders.length;
    update(folders, status.folders, folderList);
    update(progress, [status.reading, status.failure], reading);
    update(ticks, ticked().length, () => ticked().length > 0 && tickBar());
    for (const box of results.querySelectorAll("[type=checkbox]")) box.checked = ticked().includes(box.value);
    if (readings !== (readings = status.readings)) show();
  });
}

function folderList() {
  const remove = (folder) =>
    button("Remove", () => call("folders/remove", { folder }).then(refresh), "ghost", {
      "aria-label": `Remove ${folder}`,
    });
  const rows = status.folders.map((folder) =>
    h("li", h("span.gap", h("b", lastName(folder)), h("small.path", folder)), remove(folder)),
  );
  const again = button("Read again", () => call("documents/refresh", { retry: true }).then(refresh));
  return [
    rows.length
      ? h("ul.list", rows)
      : h("p.quiet", "No folder is chosen yet. Its files are only read, and never changed."),
    h(
      "div.row",
      adders(rows.length ? "plain" : "primary"),
      rows.length > 0 && again,
      h("span.small", dropHint()),
    ),
  ];
}

const tickBar = () =>
  h(
    "div.dock",
    h(
      "div.column.row",
      h("span.gap", `${count(ticked().length, "document")} ticked`),
      button("Clear", () => tick([])),
      h("a.primary", { href: "#ask" }, "Ask about these"),
    ),
  );

async function listing(words, start, show) {
  const [found, hits] = await Promise.all([
    call("documents/list", { words, start }),
    call("documents/search", { words }),
  ]);
  const { names, total } = found;
  const row = (name) => {
    const toggle = ({ target }) =>
      tick(target.checked ? [...ticked(), name] : ticked().filter((other) => other !== name));
    const box = h("input", {
      type: "checkbox",
      value: name,
      checked: ticked().includes(name),
      "aria-label": `Tick ${name}`,
      onchange: toggle,
    });
    return h("li", box, h("a.gap", { href: atQuote({ source: name }) }, name));
  };
  const end = start + names.length;
  const pages = total > names.length && [
    h("span.small", `${start + 1}–${end}`),
    button("Previous", () => show(Math.max(start - found.most, 0)), "ghost", { disabled: !start }),
    button("Next", () => show(end), "ghost", { disabled: end >= total }),
  ];
  const nothing = words.trim()
    ? empty("Nothing matches", h("p", "Try fewer words, or ask it as a question."))
    : !status.reading &&
      empty("No document can be read here", h("p", "Choose another folder, or add files."));
  return [
    leftOut(found.skipped, "skipped"),
    leftOut(found.partly_read, "read only in part"),
    total > 0 &&
      h(
        "div.row",
        h("h2.gap", count(total, "document")),
        pages,
        button("Tick these", () => tick([...ticked(), ...names]), "ghost"),
      ),
    total > 0 && h("ul.list", names.map(row)),
    hits.length > 0 && [h("h2", "In the text"), hits.map(quoteCard)],
    !total && !hits.length && nothing,
  ];
}

function leftOut(files, what) {
  const rows = files.slice(0, 500).map((file) => h("li", h("b", file.source), `: ${file.reason}`));
  const more = files.length > rows.length && h("li", "“notebound index --folder DIR” lists the rest.");
  return (
    files.length > 0 &&
    h("details.bar.warn", h("summary", `${count(files.length, "file")} ${what}`), h("ul", rows, more))
  );
}
