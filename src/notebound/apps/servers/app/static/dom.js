// Builds elements. A string only ever becomes a text node, and the page's policy forbids any other way.

/** h("p.quiet", {title: "…"}, children). The attributes may be left out, and so may a child that is falsy. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(children[0]?.constructor === Object ? children.shift() : {})) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), guarded(value));
    else if (value === true) element.setAttribute(key, "");
    else if (value !== false && value != null) element.setAttribute(key, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Like `fill`, but leaves the element, its focus and its typed text alone while `data` is the same. */
export function update(element, data, build) {
  const key = JSON.stringify(data);
  if (element.shown !== key) fill(element, build());
  element.shown = key;
}

export const button = (text, onclick, kind = "plain", more = {}) =>
  h(`button.${kind}`, { type: "button", onclick, ...more }, text);

export const form = (name, submit, ...children) =>
  h(name, { onsubmit: (event) => (event.preventDefault(), submit(event)) }, ...children);

export const field = (label, input) => h("label.field", h("span", label), input);
export const empty = (title, ...more) => h("div.empty", h("h2", title), ...more);
export const loading = (text = "Loading…") => h("p.quiet.working", text);
export const failure = (text) => h("p.bar.bad", { role: "alert" }, text);
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const lastName = (path) => path.split(/[\\/]/).filter(Boolean).pop() ?? path;

/** Fills the element with what `build` resolves to, or with its error. Only the latest call counts. */
export async function load(element, build) {
  const ticket = (element.ticket = {});
  if (!element.firstChild) fill(element, loading());
  element.ariaBusy = true;
  const children = await build().catch((error) => failure(error.message));
  if (element.ticket !== ticket) return false;
  fill(element, children).ariaBusy = false;
  return true;
}

export function debounced(work) {
  let timer;
  return () => (clearTimeout(timer), (timer = setTimeout(work, 150)));
}

export function toast(text) {
  const note = h("p", text);
  fill(document.getElementById("toast"), note);
  setTimeout(() => note.remove(), 3000 + 50 * text.length);
}

/** A modal form. It closes once `submit` has succeeded, and shows the error if it has not. */
export function dialog(title, action, submit, ...children) {
  const problem = h("div");
  const finish = () =>
    submit().then(
      () => box.close(),
      (error) => fill(problem, failure(error.message)),
    );
  const buttons = h(
    "div.row.end",
    button(action ? "Cancel" : "Close", () => box.close()),
    action && h("button.primary", action),
  );
  const content = form("form.stack", finish, h("h2", title), children, problem, buttons);
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() }, content);
  document.body.append(box);
  box.showModal();
}

function guarded(listener) {
  return async (event) => {
    try {
      await listener(event);
    } catch (error) {
      toast(error.message);
    }
  };
}
