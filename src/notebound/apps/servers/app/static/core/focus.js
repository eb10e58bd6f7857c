// The keyboard's focus outlasts the element that holds it, when that is built again.

const CONTROLS = "a[href], :is(button, input, textarea, select):not(:disabled, [hidden]), summary";

/**
 * Remembers where the focus is. The function that it returns puts it back, if it has been lost.
 * @param {HTMLElement} around An element that stays.
 */
export function markFocus(around) {
  const focused = document.activeElement;
  if (!focused || focused === around || !around.contains(focused)) return () => {};
  const keyed = focused.closest("[data-key]");
  const row = keyed && keyed !== around && around.contains(keyed) ? keyed : null;
  const [key, label] = [row?.getAttribute("data-key"), labelOf(focused)];
  const index = controlsOf(row ?? around).indexOf(focused);
  const position = row ? [...around.querySelectorAll("[data-key]")].indexOf(row) : -1;
  return () => {
    if (document.activeElement !== document.body) return;
    const rows = row ? [...around.querySelectorAll("[data-key]")] : [];
    const same = rows.find((each) => each.getAttribute("data-key") === key) ?? rows[position] ?? rows.at(-1);
    const controls = controlsOf(same ?? around);
    const twins = [controls[index], ...controls].filter((control) => control && labelOf(control) === label);
    const target = twins[0] ?? (same ? controls[0] : controls[index]) ?? around.closest("[tabindex]");
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  };
}

/** @type {(element: HTMLElement, change: () => void) => void} */
export function keepingFocus(element, change) {
  const restore = markFocus(element);
  change();
  restore();
}

/** @param {Element} element */
const controlsOf = (element) => [...element.querySelectorAll(CONTROLS)];
/** @param {Element} control */
const labelOf = (control) => control.ariaLabel ?? control.textContent;
