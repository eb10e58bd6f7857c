// The notebook: the user's own words and what they kept, to edit, arrange, refresh and hand on.

import { call, poll } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import {
  button,
  count,
  each,
  empty,
  failure,
  fill,
  form,
  h,
  lastName,
  load,
  loading,
  reason,
  toast,
  update,
} from "../core/dom.js";
import { go, link } from "../core/place.js";
import { handIn, remembered } from "../core/typed.js";
import { answer, badge, prose } from "../parts/answer.js";
import { offerDownload } from "../parts/download.js";

const HINT = "Choose Keep on an answer, or on words that you select in a source. Or write below.";

/** @type {View} */
export function notebook(pane, { notebook: id = "" }, signal) {
  const [tools, state, list, below] = [
    h("div.toolbar"),
    h("div.stack"),
    h("div.entries"),
    h("div", loading()),
  ];
  const placeholder = "Write a line, or # a heading";
  const input = remembered(
    "notebook",
    h("textarea", { rows: 1, "aria-label": "Your own words", placeholder }),
    signal,
  );
  const standing = h("div", h("span"));
  const scroller = h("div.scroll", h("div.column.stack", state, standing, list, below));
  /** @type {Api.NotebookEntry[]} */
  let entries = [];
  /** @type {Record<string, Api.Doubtful>} */
  let doubts = {};
  let [version, dragged] = ["", ""];

  async function add() {
    await handIn(input, (text) => call("notebook/add", { notebook: id, text }).then(look));
    scroller.scrollTo(0, scroller.scrollHeight);
  }
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    input.form?.requestSubmit();
  });
  const writing = form("composer.row.bottom", add, h("div.gap", input), h("button.primary", "Add"));
  pane.append(tools, scroller, h("div.dock", h("div.column", writing)));

  const look = poll(signal, async () => {
    const news = await call("notebook/watch", { notebook: id, version }).catch((error) => {
      update(below, reason(error), () => failure(reason(error)));
    });
    if (!news) return false;
    const { busy, outcome, path } = news;
    version = news.version;
    if (news.entries) {
      entries = news.entries;
      showEntries();
      check();
    }
    update(tools, [news.folders, news.others, busy, !entries.length], () => toolbar(news));
    update(state, [busy, outcome, news.failure], () => [
      news.failure && failure(news.failure),
      busy && loading("Asking again where the documents have changed…"),
      outcome && h("p.small", { role: "status" }, outcome),
    ]);
    update(below, [path, !entries.length], () =>
      entries.length
        ? h("p.small.file", `You can also edit it as a file: ${path}`)
        : empty("Nothing is kept yet", h("p", HINT)),
    );
    return busy;
  });

  function showEntries() {
    const withDoubts = entries.map((entry) => ({ ...entry, doubt: doubts[entry.id] }));
    each(list, withDoubts, (entry) => entry.id, card);
  }

  function check() {
    const checked = version;
    return load(standing, async () => {
      const found = entries.length ? await call("notebook/outdated", { notebook: id }) : {};
      if (checked === version) doubts = found;
      showEntries();
      const number = Object.keys(found).length;
      return number > 0 && h("p.bar.warn", `${count(number, "entry", "entries")} may be out of date.`);
    });
  }

  /** @param {Api.NotebookNews} news */
  function toolbar({ folders, others, busy }) {
    const nameOf = (/** @type {string[]} */ paths) => paths.map(lastName).join(", ") || "dropped files";
    const chooser = h("select", { "aria-label": "Notebooks of other folders" });
    fill(
      chooser,
      h("option", "Other notebooks"),
      others.map((other) => h("option", nameOf(other.folders))),
    );
    chooser.addEventListener("change", () =>
      go({ screen: "notebook", notebook: others[chooser.selectedIndex - 1]?.id }),
    );
    const download = async () =>
      offerDownload("memo", await call("notebook/formats", { notebook: id }), { notebook: id });
    const disabled = !entries.length;
    return [
      h("h1", `Notebook of ${nameOf(folders)}`),
      others.length > 0 && chooser,
      busy
        ? button("Stop", () => call("notebook/stop", {}).then(look))
        : button("Refresh", () => call("notebook/refresh", { notebook: id }).then(look), "plain", {
            disabled,
          }),
      button("Download", download, "ghost", { disabled }),
    ];
  }

  /** @type {(entry: string, before?: string) => Promise<void>} */
  const move = (entry, before) => call("notebook/move", { notebook: id, entry, before }).then(look);

  /** @type {(entry: string, by: number) => Promise<void>} */
  async function step(entry, by) {
    const to = entries.findIndex((one) => one.id === entry) + by;
    if (entries[to]) await move(entry, entries[by > 0 ? to + 1 : to]?.id);
    document.activeElement?.closest(".entry")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Api.NotebookEntry} entry */
  function edit({ id: entry, markdown, kind }) {
    const box = h("textarea", { rows: 10, "aria-label": "The entry, in Markdown" }, markdown);
    const isKept = kind === "answer" || kind === "passage";
    const caution = isKept && h("p.small", "A quote that you change is looked for in its source again.");
    const save = () => call("notebook/edit", { notebook: id, entry, markdown: box.value }).then(look);
    dialog("Edit the entry", { Save: save }, box, caution);
  }

  /** @param {Api.NotebookEntry} entry */
  function remove({ id: entry, question, markdown }) {
    const confirmed = () => call("notebook/remove", { notebook: id, entry }).then(look);
    dialog("Delete this entry?", { Delete: confirmed }, h("p.quiet", (question || markdown).slice(0, 300)));
  }

  /** @param {Api.NotebookEntry & {doubt?: Api.Doubtful}} entry */
  function card(entry) {
    const handle = h("span.handle", { draggable: "true", title: "Drag to move", "aria-hidden": "true" }, "⠿");
    const actions = h(
      "div.row.actions",
      handle,
      button("↑", () => step(entry.id, -1), "ghost.repeats", { "aria-label": "Move up" }),
      button("↓", () => step(entry.id, 1), "ghost.repeats", { "aria-label": "Move down" }),
      button("Edit", () => edit(entry), "ghost"),
      button("Delete", () => remove(entry), "ghost"),
    );
    const ondrop = () => dragged && dragged !== entry.id && move(dragged, entry.id);
    const element = h(
      `article.entry.kind-${entry.kind}`,
      { ondrop },
      h("div.stack", content(entry), entry.doubt && changed(entry.doubt)),
      actions,
    );
    handle.addEventListener("dragstart", (event) => {
      dragged = entry.id;
      event.dataTransfer?.setDragImage(element, 0, 0);
    });
    handle.addEventListener("dragend", () => {
      dragged = "";
    });
    element.addEventListener("dragover", (event) => dragged && event.preventDefault());
    return element;
  }

  /** @param {Api.Doubtful} doubt */
  function changed({ reasons, now }) {
    const warning = h(
      "div.bar.warn",
      h("b", "Since it was kept"),
      h(
        "ul",
        reasons.map((one) => h("li", one)),
      ),
    );
    if (!now) return warning;
    const keep = async () => {
      await call("notebook/keep", { session: now.session, turn: -1, notebook: id });
      toast("The new answer is kept, and the old one is marked as superseded.");
      await look();
    };
    const open = h("a.ghost", { href: link({ screen: "ask", session: now.session }) }, "Open");
    return [
      warning,
      h("h3", "What stands now"),
      answer(now.answer, open, button("Keep the new answer", keep)),
    ];
  }
}

/** @param {Api.NotebookEntry & {doubt?: Api.Doubtful}} entry */
function content({ kind, question, date, value, verdict, superseded, body, doubt }) {
  if (kind !== "answer") return prose(body);
  const caveat = superseded ? "Superseded by a later answer" : doubt && "May be out of date";
  const state = caveat ? h("span.doubt", caveat) : badge(verdict);
  return [
    h("h2", { dir: "auto" }, question),
    h("p", state, h("small", ` · asked on ${date}`)),
    value && h("p.value", value),
    prose(body),
  ];
}
