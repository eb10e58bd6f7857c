// What a tool needs from the user: an approval, or replies.

import { button, field, form, h } from "../core/dom.js";

/** @type {(request: Api.Request, decide: (decision: Api.Decision) => Promise<unknown>) => HTMLElement} */
export function requestCard({ request_id, kind, tool, what, prompts, scope }, decide) {
  const reply = (/** @type {Api.Decision} */ more) => decide({ request_id, ...more });
  const type = kind === "secret" ? "password" : "text";
  const inputs = Object.keys(prompts).map((key) => ({
    key,
    input: h("input", { type, required: true, autocomplete: "off" }),
  }));
  const values = () => Object.fromEntries(inputs.map(({ key, input }) => [key, input.value]));
  const isApproval = kind === "approval";
  return form(
    "answer.warn",
    () => reply({ values: values() }),
    h("div", { role: "alert" }, h("h3", isApproval ? `${tool} needs your approval` : `${tool} asks`)),
    !Object.values(prompts).includes(what) && h("pre", what),
    inputs.map(({ key, input }) => field(prompts[key] || key, input)),
    h(
      "div.row",
      h("button.primary", isApproval ? "Allow once" : "Reply"),
      isApproval &&
        button("Allow in this conversation", () => reply({ remember: "session" }), "plain", { title: scope }),
      button("Refuse", () => reply({ approved: false, reason: "The user said no." })),
    ),
  );
}
