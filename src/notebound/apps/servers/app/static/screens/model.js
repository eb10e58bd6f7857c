// Which model answers, its server, its key and its test, and the small models.

import { call } from "../core/api.js";
import { button, debounced, field, fill, form, h, load, loading, update } from "../core/dom.js";
import { change, watch } from "../core/state.js";
import { smallModels } from "../parts/small_models.js";

const TONES = { ok: "good", note: "warn", failed: "bad" };
const KEYLESS = ["builtin", "mock"];

/** @type {View} */
export function model(pane, _, signal) {
  const [chooser, inUse] = [h("div"), h("p.quiet")];
  watch(signal, (status) => update(inUse, status.model, () => `New conversations use ${status.model}.`));
  const column = h(
    "div.column.stack",
    h("h1", "Model"),
    inUse,
    chooser,
    h("h2", "Small models"),
    smallModels(signal, true),
  );
  pane.append(h("div.scroll", column));
  load(chooser, async () => choice(await call("model/chosen", {})));
}

/** @param {Api.Chosen} chosen */
function choice(chosen) {
  const isKeyless = KEYLESS.includes(chosen.wanted.provider);
  const radio = (/** @type {boolean} */ checked) =>
    h("input", { type: "radio", name: "kind", checked, onchange: adapt });
  const [builtin, other] = [radio(isKeyless), radio(!isKeyless)];
  const [hosted, result] = [hostedForm(chosen), h("div.stack", { role: "status" })];
  const tester = button("Save and test", () => save(true));

  function adapt() {
    hosted.element.hidden = tester.hidden = builtin.checked;
    fill(result);
  }

  /** @param {boolean} thenTest */
  function save(thenTest) {
    fill(result, loading("Saving…"));
    return load(result, async () => {
      await change("model/choose", builtin.checked ? { wanted: { provider: "builtin" } } : hosted.values());
      await hosted.saved();
      if (thenTest)
        fill(
          result,
          h(
            "div.row",
            loading("Testing…"),
            button("Cancel", () => call("model/cancel", {})),
          ),
        );
      const findings = thenTest ? await call("model/test", {}) : [];
      return [
        h("p.small", "Saved. New conversations use it, here and in the terminal."),
        findings.map(({ subject, verdict, text }) =>
          h(`p.bar.${TONES[verdict]}`, h("b", `${subject}, ${verdict}: `), text),
        ),
      ];
    });
  }

  /** @type {(input: HTMLElement, title: string, about: string) => HTMLElement} */
  const option = (input, title, about) =>
    h("label.option", input, h("span", h("b", title), h("small.path", about)));
  adapt();
  return form(
    "stack",
    () => save(false),
    option(
      builtin,
      "Built in",
      "Finds and quotes the sentences that answer. It needs no key, and nothing leaves this machine.",
    ),
    option(
      other,
      "A language model",
      "Writes answers in its own words, and code checks them. It may be local or hosted.",
    ),
    hosted.element,
    h("div.row", h("button.primary", "Save"), tester),
    result,
  );
}

/** @param {Api.Chosen} chosen */
function hostedForm({ wanted: now, providers, entries }) {
  const options = ["", ...providers, ...entries].map((value) =>
    h("option", { value, selected: value === now.provider }, value || "A server of your own"),
  );
  const provider = h("select", { onchange: describe }, options);
  const typing = { spellcheck: "false", oninput: debounced(describe) };
  const address = h("input", { value: now.address, placeholder: "127.0.0.1:8080", ...typing });
  const name = h("input", { value: now.model, ...typing });
  const window = h("input", { type: "number", min: 1, value: now.window });
  const key = h("input", { type: "password", autocomplete: "off" });
  const [where, aboutKey, listed] = [h("div"), h("div"), h("div.row")];
  const addressField = field("Address", address);
  const naming = h(
    "div.stack",
    h("div.row.bottom", h("div.gap", field("Model's name", name)), button("List its models", list)),
    listed,
    field("Window in tokens, if the server does not tell it", window),
  );
  const wanted = () => ({
    provider: provider.value,
    model: name.value,
    address: address.value,
    window: window.valueAsNumber || null,
  });

  function list() {
    fill(listed, loading("Asking the server…"));
    const pick = (/** @type {string} */ one) => () => {
      name.value = one;
      return describe();
    };
    return load(listed, async () => {
      const names = await call("model/list", { wanted: wanted(), key: key.value });
      return h(
        "div.browser.short.gap",
        names.map((one) => button(one, pick(one), "ghost")),
      );
    });
  }

  async function describe() {
    addressField.hidden = provider.value !== "";
    naming.hidden = entries.includes(provider.value);
    const asked = wanted();
    const served =
      provider.value || address.value
        ? await call("model/describe", { wanted: asked }).catch(() => null)
        : null;
    if (JSON.stringify(asked) !== JSON.stringify(wanted())) return;
    const forget = () => call("model/forget", { wanted: asked }).then(describe);
    fill(where, served && destination(served));
    fill(aboutKey, served && keyInUse(served, forget));
  }

  describe();
  const keyField = field("Key, if it needs one. It is stored on this machine, and never shown again.", key);
  return {
    element: h("div.stack", field("Server", provider), addressField, where, keyField, aboutKey, naming),
    values: () => ({ wanted: wanted(), key: key.value }),
    saved() {
      key.value = "";
      return describe();
    },
  };
}

/** @param {Api.Served} served */
const destination = ({ host, remote }) =>
  remote
    ? h(
        "p.bar.warn",
        `Your questions, the passages that it reads and lines of your notebook are sent to ${host}.`,
      )
    : h("p.small", `It is served from this machine, at ${host}.`);

/** @type {(served: Api.Served, forget: Listener) => Child} */
function keyInUse({ key, variable }, forget) {
  if (key === "stored")
    return h("p.small", "Your stored key is used. ", button("Remove the key", forget, "link"));
  return (
    key === "environment" && h("p.small", `The key in the variable ${variable} is used, unless you type one.`)
  );
}
