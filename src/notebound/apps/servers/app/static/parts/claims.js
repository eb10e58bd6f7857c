// The verdict on a sentence of a draft.

import { beside, link } from "../core/place.js";
import { sign } from "./answer.js";

/** @type {Record<Api.Claimed["verdict"], [tone: string, sign: string, words: string]>} Worst first. */
export const VERDICTS = {
  contradicted: ["bad", "✕", "Contradicted"],
  not_found: ["warn", "–", "Not found"],
  unsure: ["warn", "?", "Not sure"],
  supported: ["good", "✓", "Supported"],
  no_claim: ["none", "·", "No claim"],
};

/** @param {Api.Claimed["verdict"]} verdict */
export const claimBadge = (verdict) => sign(...VERDICTS[verdict]);

/**
 * Claims count from 1 in the address.
 * @type {(claim: number, quote?: Api.Quote) => string}
 */
export const atClaim = (claim, quote) =>
  link(beside({ claim, source: quote?.source, quote: quote?.quote, line: quote?.line, value: quote?.value }));
