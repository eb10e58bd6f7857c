// Selecting with the mouse on a drawn page. Its words are placed one by one, and between two of them a
// browser would jump to the page's start. So the selection is made here, from the words that are nearest.

/** @typedef {Api.Overlay["marks"][number]} Edges Left, top, right and bottom, as shares of the page. */
/** @typedef {{first: number, last: number, edges: Edges}} Line */

/** @type {(page: HTMLElement, layer: HTMLElement, words: Edges[], signal: AbortSignal) => void} */
export function selectByWords(page, layer, words, signal) {
  const lines = inColumns(linesOf(words));

  /** @type {(event: MouseEvent) => {word: number, isPast: boolean}} */
  function nearest({ clientX, clientY }) {
    const { left, top, width, height } = page.getBoundingClientRect();
    const [x, y] = [(clientX - left) / width, (clientY - top) / height];
    const { first, last } = least(
      lines,
      ({ edges }) => away(x, edges[0], edges[2]) + away(y, edges[1], edges[3]),
    );
    const inLine = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    const word = least(inLine, (index) => away(x, words[index][0], words[index][2]));
    return { word, isPast: x > (words[word][0] + words[word][2]) / 2 };
  }

  /** @param {MouseEvent} event */
  function gap(event) {
    const { word, isPast } = nearest(event);
    return isPast ? word + 1 : word;
  }

  /** @type {(from: number, to: number) => void} */
  const select = (from, to) => getSelection()?.setBaseAndExtent(layer, from, layer, to);

  page.addEventListener("mousedown", (down) => {
    if (down.button || !words.length) return;
    down.preventDefault();
    /** @type {HTMLElement | null} */ (page.closest("[tabindex]"))?.focus({ preventScroll: true });
    if (down.detail > 1) return select(nearest(down).word, nearest(down).word + 1);
    const selection = getSelection();
    const anchor = down.shiftKey && selection?.anchorNode === layer ? selection.anchorOffset : gap(down);
    const drag = new AbortController();
    const until = { signal: AbortSignal.any([signal, drag.signal]) };
    select(anchor, gap(down));
    addEventListener("mousemove", (move) => select(anchor, gap(move)), until);
    addEventListener("mouseup", () => drag.abort(), until);
  });
}

/** @param {Edges[]} words */
function linesOf(words) {
  /** @type {Line[]} */
  const lines = [];
  for (const [index, [left, top, right, bottom]] of words.entries()) {
    const [line, middle] = [lines.at(-1), (top + bottom) / 2];
    if (line && !away(middle, line.edges[1], line.edges[3])) {
      line.last = index;
      line.edges = [
        Math.min(line.edges[0], left),
        line.edges[1],
        Math.max(line.edges[2], right),
        line.edges[3],
      ];
    } else lines.push({ first: index, last: index, edges: [left, top, right, bottom] });
  }
  return lines;
}

/**
 * A short line reaches as far as its neighbours in the column do, so that a drag past its end stays on it.
 * @type {(lines: Line[]) => Line[]}
 */
const inColumns = (lines) =>
  lines.map((line, index) => {
    const [left, top, right, bottom] = line.edges;
    const around = lines.slice(Math.max(index - 2, 0), index + 3).map(({ edges }) => edges);
    const column = around.filter((edges) => edges[0] <= right && edges[2] >= left);
    const [lefts, rights] = [column.map((edges) => edges[0]), column.map((edges) => edges[2])];
    return { ...line, edges: [Math.min(...lefts), top, Math.max(...rights), bottom] };
  });

/** @type {(at: number, from: number, to: number) => number} */
const away = (at, from, to) => Math.max(from - at, at - to, 0);

/** @type {<Item>(items: Item[], cost: (item: Item) => number) => Item} */
const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
