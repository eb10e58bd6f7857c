// The fact-check: a draft with each sentence marked by what the documents say of it.

import { call, poll } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import {
  button,
  count,
  each,
  failure,
  field,
  fill,
  form,
  h,
  loading,
  progress,
  reason,
  toast,
  update,
  when,
} from "../core/dom.js";
import { beside, forgetPlace, go, link, place } from "../core/place.js";
import { watch } from "../core/state.js";
import { handIn, remembered } from "../core/typed.js";
import { badge } from "../parts/answer.js";
import { atClaim, claimBadge, VERDICTS } from "../parts/claims.js";
import { offerDownload } from "../parts/download.js";
import { picker, takeDrops, upload } from "../parts/drops.js";
import { askedOf, leftOut, lostFolders, onlyIn, whereFrom } from "../parts/folders.js";
import { smallModels } from "../parts/small_models.js";
import { paper } from "../side/paper.js";

const OUTDATED =
  "The documents have changed since, so these verdicts may be out of date. Choose “Check again”.";

/** @type {View} */
export const check = (pane, { check: id }, signal) =>
  id ? opened(pane, id, signal) : overview(pane, signal);

/** @type {(files: File[], id?: string) => Promise<void>} */
async function start(files, id = "") {
  if (files.length !== 1) return toast("Drop one draft at a time. Its sources go under Documents.");
  go({ screen: "check", check: (await upload("draft", files[0], { check: id })) ?? "" });
}

/** @type {(pane: HTMLElement, signal: AbortSignal) => void} */
function overview(pane, signal) {
  const input = remembered("draft", h("textarea", { rows: 4, required: true }), signal);
  const [against, list] = [h("div.stack"), h("ul.list")];
  const checkText = () =>
    handIn(input, (text) => {
      const name = text
        .match(/[\p{L}\p{N}]+/gu)
        ?.slice(0, 6)
        .join(" ")
        .slice(0, 50);
      return start([new File([text], `${name ?? "Text"}.md`)]);
    });
  const hint = h(
    "p.small",
    "Or drop it here: Word, PDF, Markdown, slides or mail. It does not join the documents.",
  );
  const column = h(
    "div.column.stack",
    h("h1", "Check a draft against the documents"),
    against,
    h("div.dropzone", picker("Choose a draft", "primary", start), hint),
    form(
      "stack",
      checkText,
      field("Or paste its text", input),
      h("div.row.end", h("button.plain", "Check this text")),
    ),
    smallModels(signal),
    list,
  );
  pane.append(h("div.scroll", column));
  takeDrops(signal, start);
  watch(signal, ({ shelf }) =>
    update(against, [whereFrom(shelf), shelf.ticked, shelf.lost], () => [
      lostFolders(shelf),
      whereFrom(shelf)
        ? h("p.quiet", shelf.ticked.length ? onlyIn(shelf.ticked) : `In all documents: ${whereFrom(shelf)}`)
        : h(
            "p.bar.warn",
            "There are none yet. ",
            h("a", { href: "#documents" }, "Choose a folder"),
            " first.",
          ),
    ]),
  );

  /** @param {Api.CheckSummary} one */
  function row(one) {
    const confirmed = async () => {
      await call("check/delete", { check: one.id });
      forgetPlace({ screen: "check", check: one.id });
      await look();
    };
    const remove = () =>
      dialog(
        "Delete this fact-check?",
        { Delete: confirmed },
        h("p", `Its verdicts and the app's copy of ${one.name} go for good.`),
      );
    const about = [when(one.changed), askedOf(one), one.tally].filter(Boolean).join(" · ");
    return h(
      "li",
      h(
        "span.gap",
        h("a", { href: link({ screen: "check", check: one.id }) }, one.name),
        h("small.path", about),
      ),
      !one.tally && badge(one.busy ? "running" : "stopped"),
      button("Delete", remove, "ghost"),
    );
  }
  const look = poll(signal, async () => each(list, await call("check/list", {}), (one) => one.id, row));
}

/** @type {(pane: HTMLElement, id: string, signal: AbortSignal) => void} */
function opened(pane, id, signal) {
  const [tools, tally, state] = [h("div.toolbar"), h("div.toolbar.second"), h("div.stack", loading())];
  const [standing, text, remarks] = [h("div"), h("div"), h("div.stack")];
  pane.append(tools, tally, h("div.scroll.sheet.checked", h("div.stack", state, standing, text, remarks)));
  /** @type {Api.MarkedDraft | null} */
  let draft = null;
  let [version, name, documents, compared] = ["", "", "", ""];
  const newVersion = (/** @type {File[]} */ files) => start(files, id).then(look);
  takeDrops(signal, (files) => (files[0]?.name === name ? newVersion(files) : start(files)));
  watch(signal, ({ shelf }) => {
    documents = shelf.version;
  });

  const look = poll(signal, async () => {
    const news = await call("check/watch", { check: id, version }).catch((error) => {
      update(state, reason(error), () => [
        failure(reason(error)),
        h("a", { href: "#check" }, "All fact-checks"),
      ]);
    });
    if (!news) return false;
    const { summary } = news;
    [version, name] = [news.version, summary.name];
    if (news.draft) showDraft(news.draft);
    update(tools, [summary.name, summary.busy, summary.tally], () => toolbar(summary));
    update(state, [news.progress, news.failure, summary, draft?.caveats], () => [
      news.failure && failure(news.failure),
      news.progress && progress(doing(news.progress), news.progress[1], news.progress[2]),
      !summary.busy &&
        !summary.tally &&
        h("p.bar.warn", "The check has not ended. What has no mark is not checked."),
      summary.tally &&
        h(
          "p.small",
          `Checked against ${askedOf(summary)} on ${when(summary.changed)}. `,
          draft?.caveats.join(" "),
          " This is the app's copy of the draft. Once you have edited yours, drop it here.",
        ),
    ]);
    showStanding(summary.tally ? `${version} ${documents}` : "");
    return summary.busy && (draft?.claims.length ?? 0) < 100;
  });

  /** @param {string} now Changes with the verdicts or the documents. Empty until the check has ended. */
  async function showStanding(now) {
    if (now === compared) return;
    compared = now;
    const found = now && (await call("check/outdated", { check: id }).catch(reason));
    const warning = found === true ? OUTDATED : found;
    if (now === compared) fill(standing, warning && h("p.bar.warn", warning));
  }

  async function again() {
    await call("check/again", { check: id });
    go(beside());
    await look();
  }

  /** @param {Api.MarkedDraft} marked */
  function showDraft(marked) {
    const { blocks, claims, skipped } = marked;
    draft = marked;
    /** @type {import("../side/paper.js").Marker} */
    const marker = (words, number) => {
      const { verdict, reason: why, quotes } = claims[number];
      const [tone, sign, label] = VERDICTS[verdict];
      const attributes = {
        href: atClaim(number + 1, quotes[0]),
        title: `${label}. ${why}`,
        "data-claim": number + 1,
      };
      const mark = h("i", { role: "img", "aria-label": label }, sign);
      return verdict === "no_claim" ? words : h(`a.claim.${tone}.${verdict}`, attributes, words, mark);
    };
    fill(text, paper({ blocks, label: "" }, marker));
    fill(remarks, leftOut(skipped, "not used as evidence"));
    const kinds = /** @type {Api.Claimed["verdict"][]} */ (Object.keys(VERDICTS));
    fill(
      tally,
      kinds.filter((verdict) => verdict !== "no_claim").map((verdict) => stepper(claims, verdict)),
    );
    showCurrent();
  }

  function showCurrent() {
    for (const mark of text.querySelectorAll("[data-claim]")) {
      mark.ariaCurrent = mark.getAttribute("data-claim") === place().claim ? "true" : null;
    }
  }
  addEventListener(
    "hashchange",
    () => {
      showCurrent();
      text.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    },
    { signal },
  );

  /** @param {Api.CheckSummary} summary */
  const toolbar = ({ name, busy, tally: isDone }) => [
    h("h1", { title: name }, name),
    busy
      ? button("Stop", () => call("check/stop", {}).then(look))
      : button(isDone ? "Check again" : "Go on", again, "ghost"),
    picker("New version", "ghost", newVersion),
    button("Download", () => offerDownload("fact-check", draft?.formats ?? [], { check: id }), "plain", {
      disabled: !isDone,
    }),
    h("a.ghost", { href: "#check" }, "All"),
  ];
}

/** @param {[string, number, number]} progress */
const doing = ([what, done, total]) =>
  total
    ? `${what}: ${done.toLocaleString("en")} of ${count(total, what === "Checking" ? "sentence" : "file")}`
    : "Reading the documents";

/**
 * It counts the claims with this verdict, and opens the next of them.
 * @type {(claims: Api.Claimed[], verdict: Api.Claimed["verdict"]) => HTMLElement}
 */
function stepper(claims, verdict) {
  const numbers = claims.flatMap((claim, index) => (claim.verdict === verdict ? [index + 1] : []));
  const next = () => {
    const number = numbers.find((one) => one > (Number(place().claim) || 0)) ?? numbers[0];
    location.assign(atClaim(number, claims[number - 1].quotes[0]));
  };
  const words = [claimBadge(verdict), ` ${numbers.length}`];
  return button(words, next, "ghost.repeats", { disabled: !numbers.length, title: "Open the next one" });
}
