// A PDF's page as a picture, with the marks and the words to select laid over it.

import { address } from "../core/api.js";
import { failure, h, loading } from "../core/dom.js";
import { selectByWords } from "./selecting.js";

/** @type {(sought: Api.Sought, opened: Api.Opened) => HTMLElement} */
export function picture({ source, within = "" }, { leaf, label }) {
  const src = address("picture", { source, within, leaf });
  const image = h("img", { src, alt: `${label}. “Show text” gives its words.`, draggable: "false" });
  const waiting = loading(label.includes("OCR") ? "Finding the words on this scan…" : "Drawing the page…");
  const page = h("div.page", image, waiting);
  image.addEventListener("error", () =>
    page.replaceWith(failure("This page cannot be drawn. Choose “Show text”.")),
  );
  return page;
}

/**
 * @param {HTMLElement} page
 * @param {Api.Overlay | string} overlay Or why there is none.
 * @param {boolean} holdsQuote
 * @param {boolean} toHeading
 * @param {AbortSignal} signal
 */
export function layOver(page, overlay, holdsQuote, toHeading, signal) {
  const remark = (/** @type {string} */ text) =>
    page.before(h("p.bar.warn", text, " Choose “Show text” to see the words as they were read."));
  page.querySelector(".working")?.remove();
  if (typeof overlay === "string") return remark(overlay);
  const { shape, marks, words, heading } = overlay;
  if (holdsQuote && !marks.length)
    remark("The quote is on this page, but could not be marked on the picture.");

  const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  ruler.font = "100px sans-serif";
  const spans = words.map(([text, box]) => {
    const word = placed(h("span", `${text} `), box);
    const height = (100 * (box[3] - box[1])) / shape;
    word.style.fontSize = `${height}cqw`;
    word.style.transform = `scaleX(${(10_000 * (box[2] - box[0])) / (ruler.measureText(text).width * height)})`;
    return word;
  });
  const [layer, marked] = [h("div.words", spans), marks.map((box) => placed(h("mark"), box))];
  const reached = heading && placed(h("span.reached"), heading);
  page.style.aspectRatio = `${shape}`;
  page.append(...marked, layer, reached ?? "");
  selectByWords(
    page,
    layer,
    words.map(([, box]) => box),
    signal,
  );
  if (toHeading) reached?.scrollIntoView({ block: "start" });
  else marked[0]?.scrollIntoView({ block: "center" });
}

/** @type {(element: HTMLElement, box: Api.Overlay["marks"][number]) => HTMLElement} */
function placed(element, [left, top, right, bottom]) {
  element.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
  return element;
}
