// Which model answers, its key and its test, and the small models.

import { call } from "./api.js";
import { button, debounced, failure, field, fill, form, h, load, loading, update } from "./dom.js";
import { refresh, status, watch } from "./state.js";

const TONES = { ok: "good", note: "warn", failed: "bad" };

export function model(pane, _, signal) {
  const [chooser, small] = [h("div"), h("div.stack")];
  pane.append(
    h("div.scroll", h("div.column.stack", h("h1", "Model"), chooser, h("h2", "Small models"), small)),
  );
  load(chooser, async () =>
    choice((await call("status")).model, await call("model/describe", { name: "builtin" })),
  );
  watch(signal, () =>
    update(
      small,
      status.small_models,
      () =>
        smallModels(true) ||
        h("p.quiet", "They are here, so a question is matched by its meaning as well as its words."),
    ),
  );
}

function choice(current, { providers, entries }) {
  const radio = (checked) => h("input", { type: "radio", name: "kind", checked, onchange: describe });
  const [builtin, other] = [radio(current === "builtin"), radio(current !== "builtin")];
  const name = h("input", {
    value: builtin.checked ? "" : current,
    list: "models",
    placeholder: "ollama:NAME",
    spellcheck: "false",
    oninput: debounced(describe),
  });
  const key = h("input", { type: "password", autocomplete: "off" });
  const [where, keyField, result] = [h("div"), field("Key", key), h("div.stack", { role: "status" })];
  const known = h(
    "datalist",
    { id: "models" },
    [...entries, ...providers.map((each) => `${each}:`)].map((value) => h("option", { value })),
  );
  const details = h(
    "div.stack",
    field(`PROVIDER:NAME, with one of ${providers.join(", ")}`, name),
    known,
    where,
    keyField,
  );
  const tester = button("Save and test", () => save(true));

  async function describe() {
    details.hidden = tester.hidden = builtin.checked;
    const asked = name.value;
    const facts = asked.trim() ? await call("model/describe", { name: asked }).catch(() => ({})) : {};
    if (asked !== name.value) return;
    keyField.hidden = !facts.key;
    fill(keyField.firstChild, `${facts.key}. It is stored on this machine, and never shown again.`);
    key.placeholder = facts.has_key ? "A key is stored. Leave this empty to keep it." : "";
    const leaves = h(
      "p.bar.warn",
      `Your questions, and the passages that it reads, are sent to ${facts.host}.`,
    );
    fill(
      where,
      facts.host &&
        (facts.remote ? leaves : h("p.small", `It is served from this machine, at ${facts.host}.`)),
    );
  }

  const save = (thenTest) => {
    fill(result, loading(thenTest ? "Testing…" : "Saving…"));
    return load(result, async () => {
      await call(
        "model/choose",
        builtin.checked ? { name: "builtin" } : { name: name.value, key: key.value },
      );
      key.value = "";
      (refresh(), describe());
      const findings = thenTest ? await call("model/test") : [];
      const finding = ({ subject, verdict, text }) =>
        h(`p.bar.${TONES[verdict]}`, h("b", `${subject}, ${verdict}: `), text);
      return [
        h("p.small", "Saved. New conversations use it, here and in the terminal."),
        findings.map(finding),
      ];
    });
  };

  describe();
  return form(
    "form.stack",
    () => save(false),
    h(
      "label.option",
      builtin,
      h(
        "span",
        h("b", "Built in"),
        h(
          "small.path",
          "Finds and quotes the sentences that answer. It needs no key, and nothing leaves this machine.",
        ),
      ),
    ),
    h(
      "label.option",
      other,
      h(
        "span",
        h("b", "A language model"),
        h("small.path", "Writes answers in its own words, and code checks them. It may be local or hosted."),
      ),
    ),
    details,
    h("div.row", h("button.primary", "Save"), tester),
    result,
  );
}

/** The offer to fetch them. It is made unasked only once. */
export function smallModels(always = false) {
  const { missing, megabytes, offered, fetching, failure: problem } = status.small_models;
  const decide = (fetch) => call("model/small", { fetch }).then(refresh);
  if (fetching) return h("label.progress.small", fetching, h("progress"));
  if (!missing || !(always || offered || problem)) return null;
  return h(
    "div.note.stack",
    problem && failure(problem),
    h(
      "p",
      "Small models find answers that are worded unlike the question. They are fetched once from the Hugging Face Hub, and run on this machine.",
    ),
    h(
      "div.row",
      button(`Fetch them (${megabytes} MB)`, () => decide(true)),
      !always && button("Not now", () => decide(false), "ghost"),
    ),
  );
}
