// A document beside the answer, with the quote marked: a PDF as its drawn page, the rest as text.

import { address, call } from "./api.js";
import { button, failure, fill, h, load, loading, toast } from "./dom.js";
import { beside, go, link, place, recall, remember } from "./state.js";

export function source(pane, { source, quote = "", line, session = "" }, signal) {
  const wanted = { source, session, quote, line: Number(line) || null };
  const turn = (leaf, heading) => location.replace(link({ ...place(), leaf, heading }));
  let shown = null;

  const number = h("input", {
    type: "number",
    min: 1,
    "aria-label": "Page",
    onchange: () => turn(number.value),
  });
  const back = button("‹", () => turn(Math.max(shown.leaf - 1, 1)), "ghost", {
    "aria-label": "Previous page",
  });
  const next = button("›", () => turn(Math.min(shown.leaf + 1, shown.leaves)), "ghost", {
    "aria-label": "Next page",
  });
  const total = h("span.small");
  const pager = h("span.pager", back, number, total, next);
  const jump = () => outline.value && turn(shown.outline[outline.value][2], outline.value);
  const outline = h("select", { "aria-label": "Outline", onchange: jump });
  const mode = button("", () => (remember("as text", !recall("as text")), show()), "ghost");
  const zoom = button("Zoom", toggleZoom, "ghost", {
    "aria-pressed": "false",
  });
  const keep = button("Keep as a note", () => keepSelection(source, shown.label), "plain", {
    disabled: true,
  });
  const controls = h("div.toolbar.second", { hidden: true }, pager, outline, h("span.gap"), zoom, mode, keep);
  const sheet = h("div.scroll.sheet", { tabindex: 0, role: "region", "aria-label": source });
  pane.append(sideBar(source), controls, sheet);

  function toggleZoom() {
    zoom.ariaPressed = sheet.classList.toggle("zoomed");
    sheet.querySelector("mark")?.scrollIntoView({ block: "center", inline: "center" });
  }

  function adaptControls() {
    number.value = shown.leaf;
    fill(total, `of ${shown.leaves.toLocaleString("en")}`);
    fill(mode, recall("as text") ? "Show page" : "Show text");
    const option = ([name, level], index) =>
      h("option", { value: index }, " ".repeat(level - 1) + name.slice(0, 80));
    if (!outline.firstChild) fill(outline, h("option", { value: "" }, "Outline"), shown.outline.map(option));
    [controls.hidden, pager.hidden, mode.hidden] = [false, shown.leaves < 2, !shown.page];
    zoom.hidden = !shown.page || recall("as text");
    outline.hidden = !shown.outline.length;
  }

  async function show() {
    const { leaf, heading } = place();
    let overlay = null;
    const isLatest = await load(sheet, async () => {
      const opened = await call("source/show", { ...wanted, leaf: parseInt(leaf) || 0 });
      const isDrawn = opened.page && !recall("as text");
      overlay =
        isDrawn && call("source/overlay", { ...wanted, leaf: opened.leaf }).catch((error) => ({ error }));
      shown = opened;
      return [
        h("div.stack.remarks", whereTheQuoteIs(opened, quote, turn)),
        isDrawn ? picture(wanted, opened) : text(opened),
        opened.warnings.map((warning) => h("p.small", `Read in part: ${warning}`)),
      ];
    });
    if (!isLatest || !shown) return;
    adaptControls();
    sheet.scrollTop = 0;
    const [page, opened] = [sheet.querySelector(".page"), shown];
    const name = opened.outline[heading]?.[0];
    if (page) layOver(page, await overlay, opened, name);
    if (opened !== shown) return;
    const target = name
      ? [...sheet.querySelectorAll("h3, .sought")].find((each) => each.textContent.includes(name))
      : sheet.querySelector("mark");
    target?.scrollIntoView({ block: name ? "start" : "center" });
  }

  const isSelected = () => sheet.contains(getSelection().anchorNode) && getSelection().toString().trim();
  document.addEventListener("selectionchange", () => (keep.disabled = !isSelected()), { signal });
  addEventListener("hashchange", () => signal.aborted || show(), { signal });
  show();
}

export const sideBar = (title) =>
  h(
    "div.toolbar",
    h("h2", { title }, title),
    button("✕", () => go(beside()), "ghost", { "aria-label": "Close" }),
  );

function whereTheQuoteIs({ quoted, leaf }, quote, turn) {
  if (quote && !quoted.length)
    return h("p.bar.warn", "The document has changed, and no longer holds the quote: ", h("q", quote));
  if (!quote || leaf === quoted.at(-1)) return null;
  const goesOn = quoted.includes(leaf);
  return h(
    "p.small",
    button(
      goesOn ? "The quote goes on overleaf" : "Back to the quote",
      () => turn(goesOn ? leaf + 1 : quoted[0]),
      "link",
    ),
  );
}

function picture({ source, session }, { leaf, label }) {
  const image = h("img", {
    src: address("picture", { source, session, leaf }),
    alt: `${label}. “Show text” gives its words.`,
  });
  const page = h(
    "div.page",
    image,
    loading(label.includes("OCR") ? "Finding the words on this scan…" : "Drawing the page…"),
  );
  image.addEventListener("error", () =>
    page.replaceWith(failure("This page cannot be drawn. Choose “Show text”.")),
  );
  return page;
}

function layOver(page, { error, shape, marks, words }, { quoted, leaf }, heading) {
  const remark = (text) =>
    page.before(h("p.bar.warn", text, " Choose “Show text” to see the words as they were read."));
  page.querySelector(".working")?.remove();
  if (error) return remark(error.message);
  if (quoted.includes(leaf) && !marks.length)
    remark("The quote is on this page, but could not be marked on the picture.");
  const placed = (element, [left, top, right, bottom]) => {
    element.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
    return element;
  };
  const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: "100px sans-serif" });
  const selectable = ([text, box]) => {
    const word = placed(h("span", `${text} `), box);
    const height = (100 * (box[3] - box[1])) / shape;
    word.style.fontSize = `${height}cqw`;
    word.style.transform = `scaleX(${(10_000 * (box[2] - box[0])) / (ruler.measureText(text).width * height)})`;
    return word;
  };
  page.style.aspectRatio = shape;
  page.append(...marks.map((box) => placed(h("mark"), box)), h("div.words", words.map(selectable)));
  const opening = heading?.split(" ").slice(0, 3).join(" ");
  const at = words.findIndex((_, index) =>
    words
      .slice(index, index + 3)
      .map(([text]) => text)
      .join(" ")
      .startsWith(opening),
  );
  if (heading && at >= 0) page.append(placed(h("span.sought", heading), words[at][1]));
}

function text({ blocks, label }) {
  const marked = ([before, quoted, after]) => [before, quoted && h("mark", quoted), after];
  const row = ([isHeader, cells]) =>
    h(
      "tr",
      cells.map((cell) => h(isHeader && cell.join("") ? "th" : "td", marked(cell))),
    );
  const block = ({ rows, columns, level, text }) => {
    if (rows)
      return h(
        "table",
        columns.length > 0 &&
          h(
            "tr",
            columns.map((name) => h("th", name)),
          ),
        rows.map(row),
      );
    return h(level ? `h3.level-${Math.min(level, 3)}` : "p", { dir: "auto" }, marked(text));
  };
  return h(
    "div.paper",
    label && h("p.small", label),
    blocks.length ? blocks.map(block) : h("p.quiet", "No text was read here."),
  );
}

async function keepSelection(source, label) {
  const session = place().session ?? new URLSearchParams(recall("place ask").split("?")[1]).get("session");
  if (!session) return toast("Notes belong to a conversation. Ask a question first.");
  await call("notes/add", {
    session,
    text: `From ${[source, label].filter(Boolean).join(", ")}: “${getSelection().toString().trim()}”`,
  });
  toast("Kept in the notes of the open conversation.");
}
