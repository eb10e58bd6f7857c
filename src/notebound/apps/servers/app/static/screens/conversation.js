// A conversation: the turns so far, what waits, and the box to type in.

import { call, poll } from "../core/api.js";
import {
  button,
  count,
  each,
  failure,
  h,
  lastName,
  loading,
  named,
  part,
  reason,
  update,
} from "../core/dom.js";
import { atQuote, beside, go, link, place } from "../core/place.js";
import { change } from "../core/state.js";
import { stored } from "../core/typed.js";
import { badge } from "../parts/answer.js";
import { composer } from "../parts/composer.js";
import { offerDownload } from "../parts/download.js";
import { onlyIn } from "../parts/folders.js";
import { requestCard } from "../parts/request.js";
import { turnOf } from "../parts/turn.js";

/** The sessions in which this tab has asked a question whose answer it has yet to show. */
export const unseen = new Set();
const ROOM_FOR_A_SOURCE = 1100;

/** @type {(pane: HTMLElement, session: string, signal: AbortSignal) => void} */
export function conversation(pane, session, signal) {
  const [tools, list, gaugeLine] = [h("div.toolbar"), h("div.turns"), h("div.gauge")];
  const [requests, state, queue] = [h("div.stack"), h("div.stack", loading()), h("div.stack")];
  const box = composer(async (text) => {
    await call("talk/ask", { text, session });
    unseen.add(session);
    await look();
    toEnd();
  });
  const takeTyped = stored("question", box.input, signal, session);
  const scroller = h("div.scroll", h("div.column", list, h("div.stack", requests, state, queue)));
  pane.append(tools, scroller, h("div.dock", h("div.column", box.element, gaugeLine)));
  const toEnd = () => scroller.scrollTo(0, scroller.scrollHeight);
  /** @param {"talk/stop" | "talk/resume" | "talk/go" | "talk/clear"} name */
  const act = (name) => () => change(name, { session }).then(look);
  /** @type {ReturnType<typeof turnOf>[]} */
  const turns = [];
  let [seq, title, last] = [0, "", /** @type {Api.Shown | null} */ (null)];

  const look = poll(signal, async () => {
    const news = await call("talk/watch", { session, seq }).catch((error) => {
      const anew = h("a", { href: "#ask" }, "Ask a new question");
      update(state, reason(error), () => [failure(reason(error)), anew]);
    });
    if (!news || signal.aborted) return false;
    const running = news.busy || news.elsewhere;
    const following = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 60;
    takeTurns(news.told);
    takeTyped(news.typed);
    update(tools, [news.title || title, running], () => toolbar(session, news.title || title, !running));
    update(gaugeLine, [news.told.context, news.told.usage, news.told.folds, news.model], () => gauge(news));
    showState(news, running);
    showBox(news);

    if (following && news.told.turns.length && last && !running) turns.at(-1)?.element.scrollIntoView();
    else if (following && running) toEnd();
    if (!running && !news.unfinished && unseen.delete(session)) openBestSource(last);
    return running;
  });
  addEventListener("added", look, { signal });

  /** @param {Api.Told} told */
  function takeTurns(told) {
    for (const turn of told.turns) {
      if (!turns[turn.number]) {
        turns[turn.number] = turnOf(session, turn);
        list.append(turns[turn.number].element);
      }
      turns[turn.number].take(turn);
      title ||= turn.question;
      last = turn.answer;
    }
    seq = told.seq;
  }

  /** @type {(news: Api.News, running: boolean) => void} */
  function showState(news, running) {
    const decide = (/** @type {Api.Decision} */ decision) =>
      call("talk/decide", { session, decision }).then(look);
    each(
      requests,
      news.requests,
      (one) => one.request_id,
      (one) => requestCard(one, decide),
    );
    const { draft, elsewhere, unfinished } = news;
    const isWorking = running && !news.requests.length;
    update(state, [draft, isWorking, running, unfinished, news.failure], () => [
      draft && h("div.answer.none", h("small", "A draft, not yet checked"), h("p.draft", draft)),
      isWorking && loading(elsewhere ? "Running in another program…" : "Working…"),
      news.failure && failure(news.failure),
      !running &&
        unfinished &&
        h("div.row", !last && badge("interrupted"), button("Resume", act("talk/resume"))),
    ]);
    const waiting = news.waiting.map((one, index) => ({ ...one, isNext: !running && !index }));
    each(queue, waiting, (one) => one.id, waitingCard);
  }

  /** @param {Api.Queued & {isNext: boolean}} waiting */
  function waitingCard({ id, text, is_steering, isNext }) {
    const withdraw = () => call("talk/withdraw", { session, question: id }).then(look);
    return h(
      "div.waiting.row",
      h("p.gap", h("small.path", is_steering ? "Waiting for the model's next step" : "Waiting"), text),
      isNext && button("Ask now", act("talk/go")),
      !is_steering && button("Remove", withdraw, "ghost"),
    );
  }

  /** @param {Api.News} news */
  function showBox({ busy, steerable, scope, folders, has_other_folders }) {
    const steers = busy && steerable;
    box.input.placeholder = steers ? "Steer it: the model reads this at its next step" : "Ask a follow-up";
    update(box.submit, steers, () => (steers ? "Send" : "Ask"));
    update(box.stopper, busy, () => busy && button("Stop", act("talk/stop")));
    update(box.scope, [scope, has_other_folders], () => {
      const { names, is_inferred, joining, period } = scope;
      const clear = button("Clear", act("talk/clear"), "link");
      const dated = period && `Only in documents dated ${period}. `;
      if (is_inferred) return [dated, `Still in ${named(names)}, unless you name another `, clear];
      if (names.length) return [dated, onlyIn(names, clear)];
      if (dated) return [dated, clear];
      const where = has_other_folders && folders.length > 0 && ` of ${folders.map(lastName).join(", ")}`;
      return ["In all documents", where, joining.length > 0 && `, and ${named(joining)}`];
    });
  }
}

/** The source that opened by itself, until the user touches it. Any other is being read, and is left alone. */
let untouched = "";
for (const event of ["pointerdown", "wheel", "keydown"]) {
  part("aside").addEventListener(event, () => {
    untouched = "";
  });
}

/** @param {Api.Shown | null} given */
function openBestSource(given) {
  const isFree = [untouched, link(beside())].includes(link(place())) && innerWidth >= ROOM_FOR_A_SOURCE;
  if (!isFree) return;
  untouched = given?.first ? atQuote(given.first) : link(beside());
  location.replace(untouched);
}

/** @type {(session: string, title: string, isOver: boolean) => Child} */
function toolbar(session, title, isOver) {
  const download = async () =>
    offerDownload("answer", await call("sessions/formats", { session }), { session });
  return [
    h("h1", { title }, title),
    button("Notes", () => go(beside(place().notes ? {} : { notes: 1 })), "ghost"),
    button("Download", download, "ghost", { disabled: !isOver }),
    h("a.plain", { href: "#ask" }, "New question"),
  ];
}

/** @param {Api.News} news */
function gauge({ model, told: { context, folds, usage } }) {
  const [used, limit] = context;
  const tokens = usage.input_tokens + usage.output_tokens;
  const cost = usage.cost === null ? "cost unknown" : `cost ${usage.cost.toFixed(4)}`;
  const facts = [count(folds, "fold"), ...(tokens ? [count(tokens, "token"), cost] : ["no cost"]), model];
  return (
    limit > 0 && [
      h("meter", { value: used, max: limit, "aria-label": "Context in use" }),
      [`Context ${used.toLocaleString("en")} of ${limit.toLocaleString("en")}`, ...facts].join(" · "),
    ]
  );
}
