// A document beside the answer, with the quote marked: a PDF as its drawn page, the rest as text.

import { call } from "../core/api.js";
import { button, fill, h, load, reason, update } from "../core/dom.js";
import { link, place, within } from "../core/place.js";
import { change, watch } from "../core/state.js";
import { kept } from "../parts/turn.js";
import { sideBar } from "./bar.js";
import { verdictOn } from "./claim.js";
import { layOver, picture } from "./page.js";
import { paper, reveal } from "./paper.js";

/** @type {(leaf: number | string, heading?: number) => void} */
function turn(leaf, heading) {
  const to = link({ ...place(), leaf, heading });
  if (to === location.hash) dispatchEvent(new Event("hashchange"));
  else location.replace(to);
}

/** @type {View} */
export function source(pane, here, signal) {
  const { source: name = "", quote = "", value = "" } = here;
  const sought = { source: name, within: within(here), quote, line: Number(here.line) || null };
  const controls = h("div.toolbar.second", { hidden: true });
  const sheet = h("div.scroll.sheet", { tabindex: 0, role: "region", "aria-label": name });
  const keep = button("Keep", keepSelection, "plain", {
    disabled: true,
    title: "Keep the selected words in the notebook",
  });
  let [leaf, asText] = [1, /** @type {boolean | null} */ (null)];
  pane.append(sideBar(name), here.check && here.claim ? verdictOn(here) : "", controls, sheet);

  async function show() {
    const heading = Number(place().heading) || 0;
    const opening = call("source/show", { sought, leaf: Number(place().leaf) || 0 });
    const isLatest = await load(sheet, async () => {
      const opened = await opening;
      return [
        whereTheQuoteIs(opened, quote),
        opened.page && !asText ? picture(sought, opened) : paper(opened),
        opened.warnings.map((warning) => h("p.small", `Read in part: ${warning}`)),
      ];
    });
    const opened = await opening.catch(() => null);
    if (!isLatest || !opened) return;
    leaf = opened.leaf;
    controls.hidden = false;
    update(controls, [leaf, opened.leaves, opened.outline, asText], () => [
      navigation(opened),
      viewing(opened),
      keep,
    ]);
    sheet.scrollTo(0, 0);
    const page = sheet.querySelector("div.page");
    if (!(page instanceof HTMLElement)) return reveal(sheet, heading, value);
    const overlay = await call("source/overlay", { sought, leaf, heading }).catch(reason);
    if (page.isConnected) layOver(page, overlay, opened.quoted.includes(leaf), heading > 0, signal);
  }

  /** @param {Api.Opened} opened */
  function viewing({ page }) {
    const toggleZoom = () => {
      zoom.ariaPressed = `${sheet.classList.toggle("zoomed")}`;
      sheet.querySelector("mark")?.scrollIntoView({ block: "center", inline: "center" });
    };
    const zoom = button("Zoom", toggleZoom, "ghost", { "aria-pressed": `${sheet.matches(".zoomed")}` });
    const toggleText = () => change("typed", { box: "as text", text: asText ? "" : "yes" });
    return [
      h("span.gap"),
      page && [!asText && zoom, button(asText ? "Show page" : "Show text", toggleText, "ghost")],
    ];
  }

  /** The words go back to the server, which finds them in the document and works out their place. */
  async function keepSelection() {
    const [selection, text] = [getSelection(), sheet.querySelector(".paper, .words")];
    if (!selection?.rangeCount || !text) return;
    const [before, { startContainer, startOffset }] = [new Range(), selection.getRangeAt(0)];
    before.setStart(text, 0);
    before.setEnd(startContainer, startOffset);
    kept(await call("notebook/passage", { sought, leaf, before: `${before}`, selection: `${selection}` }));
  }

  const onSelection = () => {
    keep.disabled = !(sheet.contains(getSelection()?.anchorNode ?? null) && `${getSelection()}`.trim());
  };
  document.addEventListener("selectionchange", onSelection, { signal });
  addEventListener("hashchange", () => signal.aborted || show(), { signal });
  watch(signal, ({ typed }) => {
    if (asText === "as text" in typed) return;
    asText = "as text" in typed;
    show();
  });
}

/** @param {Api.Opened} opened */
function navigation({ leaf, leaves, outline, parts }) {
  /** @type {HTMLInputElement} */
  const number = h("input", {
    type: "number",
    min: 1,
    value: leaf,
    "aria-label": "Page",
    onchange: () => turn(number.value),
  });
  const pager = h(
    "span.pager",
    button("‹", () => turn(Math.max(leaf - 1, 1)), "ghost.repeats", { "aria-label": "Previous page" }),
    number,
    h("span.small", `of ${leaves.toLocaleString("en")}`),
    button("›", () => turn(Math.min(leaf + 1, leaves)), "ghost.repeats", { "aria-label": "Next page" }),
  );
  const current = parts.findLast(([, first]) => first <= leaf);
  /** @type {HTMLSelectElement} */
  const sheets = h(
    "select",
    { "aria-label": "Sheet or part", onchange: () => turn(sheets.value) },
    parts.map((one) => h("option", { value: one[1], selected: one === current }, one[0])),
  );
  const headings = h("select", { "aria-label": "Outline" });
  headings.addEventListener("change", () => {
    const heading = outline[headings.selectedIndex - 1];
    if (heading) turn(heading.leaf, heading.line);
  });
  const entries = outline.map(({ name, level }) =>
    h("option", "\u2003".repeat(level - 1) + name.slice(0, 80)),
  );
  fill(headings, h("option", "Outline"), entries);
  const namesOnlyParts = outline.every(({ name }) => parts.some(([label]) => label.includes(name)));
  return [
    leaves > Math.max(parts.length, 1) && pager,
    parts.length > 0 && sheets,
    !namesOnlyParts && headings,
  ];
}

/** @type {(opened: Api.Opened, quote: string) => Child} */
function whereTheQuoteIs({ quoted, leaf }, quote) {
  if (quote && !quoted.length) {
    return h("p.bar.warn", "The document has changed, and no longer holds the quote: ", h("q", quote));
  }
  if (!quote || leaf === quoted.at(-1)) return null;
  const [words, to] = quoted.includes(leaf)
    ? ["The quote goes on overleaf", leaf + 1]
    : ["Back to the quote", quoted[0]];
  return h(
    "p.small",
    button(words, () => turn(to), "link"),
  );
}
