// Why a sentence of a draft got its verdict. It stands above the source, or alone where there is none.

import { call } from "../core/api.js";
import { h, load } from "../core/dom.js";
import { atClaim, claimBadge } from "../parts/claims.js";
import { sideBar } from "./bar.js";

/** @type {View} */
export const claim = (pane, here) => pane.append(sideBar("No source to show"), verdictOn(here));

/** @param {Here} here */
export function verdictOn({ check = "", claim, source, quote }) {
  const element = h("div.verdict.stack", { tabindex: 0, role: "region", "aria-label": "The verdict" });
  load(element, async () => {
    const { text, verdict, reason, quotes, deciding } = await call("check/claim", {
      check,
      number: Number(claim) - 1,
    });
    const places = quotes.map((one) => {
      const isOpen = one.source === source && one.quote === quote;
      const attributes = { href: atClaim(Number(claim), one), "aria-current": isOpen && "true" };
      return h("a", attributes, `${one.work || one.source}, ${one.where}`);
    });
    const lead = deciding ? "Rests on:" : "Only the closest passages:";
    return [
      h("q", { dir: "auto" }, text),
      h("p", claimBadge(verdict), " ", reason),
      places.length > 0 && h("p.small.row", lead, places.slice(0, deciding || undefined)),
    ];
  });
  return element;
}
