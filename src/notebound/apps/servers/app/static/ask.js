// A conversation: the turns so far, what waits for the user, and the box to type in.

import { answer, badge } from "./answer.js";
import { call, poll } from "./api.js";
import { button, count, failure, field, fill, form, h, lastName, loading, update } from "./dom.js";
import { offerDownload } from "./download.js";
import { reading, welcome } from "./folders.js";
import { smallModels } from "./model.js";
import { atQuote, beside, go, link, place, recall, remember, remembered, setText } from "./state.js";
import { status, tick, ticked, watch } from "./state.js";

export const ask = (pane, { session }, signal) =>
  session ? conversation(pane, session, signal) : start(pane, signal);

function start(pane, signal) {
  const box = composer(
    "",
    signal,
    (session) => (remember("unseen", session), go({ screen: "ask", session })),
  );
  const [intro, notices] = [h("div.stack", loading()), h("div.stack")];
  pane.append(h("div.column.start", intro, box.element, notices));
  watch(signal, () => {
    const { folders, small_models } = status;
    box.element.hidden = !folders.length;
    update(intro, [folders, status.count], () => {
      if (!folders.length) return welcome();
      queueMicrotask(() => box.input.focus());
      const where = h("a", { href: "#documents" }, folders.map(lastName).join(", "));
      const about = [status.count ? count(status.count, "document") : "The documents", " in ", where];
      return [
        h("h1", "What do you want to know?"),
        h("p.quiet", about, ". Code checks every quote against its source."),
      ];
    });
    const none = folders.length && !status.reading && !status.count && !status.failure;
    update(notices, [status.reading, status.failure, small_models, none], () => [
      reading(),
      none &&
        h(
          "p.bar.warn",
          "No document here can be read. ",
          h("a", { href: "#documents" }, "See why, or add others"),
          ".",
        ),
      folders.length > 0 && smallModels(),
    ]);
  });
}

function conversation(pane, session, signal) {
  const [tools, list, pending, gaugeLine] = [
    h("div.toolbar"),
    h("div.turns"),
    h("div.stack", loading()),
    h("div.gauge"),
  ];
  const box = composer(session, signal, () => (remember("unseen", session), look(), toEnd()));
  const scroller = h("div.scroll", h("div.column", list, pending));
  pane.append(tools, scroller, h("div.dock", h("div.column", box.element, gaugeLine)));
  const toEnd = () => (scroller.scrollTop = scroller.scrollHeight);
  const act = (name, more) => call(`talk/${name}`, { session, ...more }).then(look);
  const turns = [];
  let seq = 0;

  const look = poll(signal, async () => {
    const news = await call("talk/watch", { session, seq }).catch((error) => {
      update(pending, error.message, () => [
        failure(error.message),
        h("a", { href: "#ask" }, "Ask a new question"),
      ]);
    });
    if (!news || signal.aborted) return false;
    const running = news.busy || news.elsewhere;
    const following = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 60;
    for (const turn of news.turns) (turns[turn.number] ??= newTurn(list, turn.question)).take(turn);
    seq = news.seq;

    const title = news.title || turns[0]?.question || "New question";
    update(tools, [title, running, status?.formats], () => toolbar(session, title, !running && seq > 0));
    const { requests, elsewhere, unfinished, draft } = news;
    update(pending, [requests, running, unfinished, news.failure, draft, status?.reading], () => [
      requests.map((request) => requestCard(request, (decision) => act("decide", { decision }))),
      draft && h("div.answer.none", h("small", "A draft, not yet checked"), h("p.draft", draft)),
      running &&
        !requests.length &&
        (reading() || loading(elsewhere ? "Running in another program…" : "Working…")),
      news.failure && failure(news.failure),
      !running &&
        unfinished &&
        h(
          "div.row",
          !turns.at(-1).answer && badge("interrupted"),
          button("Resume", () => act("resume")),
        ),
    ]);
    update(gaugeLine, [news.gauge, news.model], () => gauge(news));
    box.adapt(news, () => act("stop"));

    const last = turns.at(-1);
    if (following && news.turns.length && last.answer) last.element.scrollIntoView();
    else if (following && running) toEnd();
    if (!running && !unfinished && last?.answer && recall("unseen") === session) openBestSource(last.answer);
    return running;
  });
}

function openBestSource({ first }) {
  remember("unseen", "");
  if (first && innerWidth >= 1100 && !place().notes) location.replace(atQuote(first));
}

function newTurn(list, question) {
  const [summary, steps, said, result] = [
    h("summary"),
    h("ol"),
    h("div.stack"),
    h("div", { "aria-live": "polite" }),
  ];
  const details = h("details.steps", { hidden: true }, summary, steps);
  const element = h("article.turn", h("h2", { dir: "auto" }, question), details, said, result);
  list.append(element);
  return {
    element,
    question,
    take(turn) {
      for (const [kind, text] of turn.steps) {
        if (kind === "user") said.append(h("p.steer", h("b", "You added: "), text));
        else if (kind === "notice") said.append(h("p.small", text));
        else steps.append(h(`li.${kind}`, text));
      }
      const latest = !turn.answer && steps.lastChild?.textContent;
      details.hidden = !steps.firstChild;
      fill(summary, count(steps.childElementCount, "step"), latest && ` · ${latest}`);
      update(result, (this.answer = turn.answer), () => turn.answer && answer(turn.answer));
    },
  };
}

function toolbar(session, title, isOver) {
  return [
    h("h1", { title }, title),
    button("Notes", () => go(beside(place().notes ? {} : { notes: 1 })), "ghost"),
    button("Download", () => offerDownload("answer", status.formats, { session }), "ghost", {
      disabled: !isOver,
    }),
    h("a.plain", { href: link({ screen: "ask" }) }, "New question"),
  ];
}

function composer(session, signal, sent) {
  const input = remembered(
    `draft ${session}`,
    h("textarea", { rows: 1, "aria-label": "Your question", dir: "auto" }),
  );
  const [scope, stopper, problem, submit] = [
    h("span.small"),
    h("span"),
    h("div"),
    h("button.primary", "Ask"),
  ];
  let folders = null;
  const isHere = () => !folders?.length || `${folders}` === `${status?.folders}`;

  async function send() {
    const text = input.value;
    if (!text.trim() || submit.disabled) return;
    submit.disabled = true;
    try {
      const name = await call("talk/ask", { text, session, scope: isHere() ? ticked() : [] });
      if (input.value === text) setText(input, "");
      fill(problem);
      sent(name);
    } catch (error) {
      fill(problem, failure(error.message));
    }
    submit.disabled = false;
  }

  const showScope = () =>
    update(scope, [ticked(), isHere()], () => {
      const names = ticked();
      if (!isHere()) return `This conversation keeps its folders: ${folders.map(lastName).join(", ")}`;
      if (!names.length) return "In all documents";
      return [
        `Only in ${names.length > 1 ? count(names.length, "document") : names[0]} `,
        button("Clear", () => tick([]), "link"),
      ];
    });

  input.placeholder = "Ask a question about your documents";
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) (event.preventDefault(), send());
  });
  watch(signal, showScope);
  return {
    input,
    element: form("form.composer", send, problem, input, h("div.row", scope, stopper, submit)),
    adapt(news, stop) {
      const steers = news.busy && news.steerable;
      folders = news.folders;
      input.placeholder = steers ? "Steer it: the model reads this at its next step" : "Ask a follow-up";
      update(submit, steers, () => (steers ? "Send" : "Ask"));
      update(stopper, news.busy, () => news.busy && button("Stop", stop));
      showScope();
    },
  };
}

function requestCard({ request_id, kind, tool, what, prompts, scope }, decide) {
  const reply = (more) => decide({ request_id, ...more });
  const type = kind === "secret" ? "password" : "text";
  const inputs = Object.keys(prompts).map((key) => [
    key,
    h("input", { type, required: true, autocomplete: "off" }),
  ]);
  const values = () => Object.fromEntries(inputs.map(([key, input]) => [key, input.value]));
  const isApproval = kind === "approval";
  return form(
    "form.answer.warn",
    () => reply({ values: values() }),
    h("h3", { role: "alert" }, isApproval ? `${tool} needs your approval` : `${tool} asks`),
    !Object.values(prompts).includes(what) && h("pre", what),
    inputs.map(([key, input]) => field(prompts[key] || key, input)),
    h(
      "div.row",
      h("button.primary", isApproval ? "Allow once" : "Reply"),
      isApproval &&
        button("Allow in this conversation", () => reply({ remember: "session" }), "plain", { title: scope }),
      button("Refuse", () => reply({ approved: false, reason: "The user said no." })),
    ),
  );
}

function gauge({
  model,
  gauge: {
    context: [used, limit],
    folds,
    usage,
  },
}) {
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
