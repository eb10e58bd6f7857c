// One question of a conversation: its plan, its steps and its answer.

import { call } from "../core/api.js";
import { button, count, fill, h, toast, update } from "../core/dom.js";
import { link } from "../core/place.js";
import { answer } from "./answer.js";

/** @type {(session: string, first: Api.Turn) => {element: HTMLElement, take: (turn: Api.Turn) => void}} */
export function turnOf(session, { number, question, files }) {
  const [summary, steps, said, plan] = [h("summary"), h("ol"), h("div.stack"), h("div")];
  const result = h("div", { "aria-live": "polite" });
  const details = h("details.steps", { hidden: true }, summary, steps);
  const joined = files.length > 0 && h("p.small", `With ${files.join(", ")}`);
  const keep = async () => kept(await call("notebook/keep", { session, turn: number }));
  return {
    element: h("article.turn", h("h2", { dir: "auto" }, question), joined, details, plan, said, result),
    take(turn) {
      for (const [kind, text] of turn.steps) {
        if (kind === "user") said.append(h("p.steer", h("b", "You added: "), text));
        else if (kind === "notice") said.append(h("p.small", text));
        else steps.append(h(`li.${kind}`, text));
      }
      const given = turn.answer;
      const latest = !given && steps.lastChild?.textContent;
      details.hidden = !steps.firstChild;
      fill(summary, count(steps.childElementCount, "step"), latest && ` · ${latest}`);
      update(plan, turn.plan, () => turn.plan.length > 0 && checklist(turn.plan));
      update(result, given, () => given && answer(given, !given.is_partial && button("Keep", keep, "ghost")));
    },
  };
}

/** @param {string} notebook */
export const kept = (notebook) =>
  toast("Kept in the ", h("a", { href: link({ screen: "notebook", notebook }) }, "notebook"), ".");

/** @param {Api.PlanItem[]} items */
function checklist(items) {
  const done = items.filter((item) => item.done).length;
  const rows = items.map((item) =>
    h(
      item.done ? "li.done" : "li",
      h("i", { role: "img", "aria-label": item.done ? "Done" : "To do" }, item.done && "✓"),
      item.text,
    ),
  );
  return h("section.plan", h("h3", `Plan · ${done} of ${items.length} done`), h("ul", rows));
}
