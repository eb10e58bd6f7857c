"""The state of a session: a function of its events and nothing else."""

from collections import Counter, deque
from dataclasses import dataclass, field, replace

from notebound.base.config.options import Options
from notebound.evidence.values import Note, with_marks
from notebound.session import events as e
from notebound.session.coverage import Looked
from notebound.session.history import SEARCHES, History, stretches
from notebound.session.repeats import Repeats
from notebound.session.shelf import Shelf
from notebound.session.steps import Entry, Progress, Step
from notebound.session.values import Call, Draft, PlanItem, Section, Shown, Usage


@dataclass
class Turn:
    """One question, from its asking to its answer."""

    task: str = ""
    recent: list[Entry] = field(default_factory=list)
    folded_messages: list[str] = field(default_factory=list)
    """What the user said among the steps that have been folded."""
    fold: e.Compacted | None = None
    history: History = field(default_factory=History)
    leads: dict[str, None] = field(default_factory=dict)
    """Sources that were listed and not yet read, in order."""
    reads: Counter[str] = field(default_factory=Counter)
    """How often each source was opened on its own."""
    shown: deque[Shown] = field(default_factory=lambda: deque(maxlen=200))
    """The latest places that results showed."""
    viewed: list[tuple[str, int | None]] = field(default_factory=list)
    """The source and the page of each image that a result held."""
    unnoted: dict[str, tuple[str, tuple[Shown, ...]]] = field(default_factory=dict)
    """For each recent result that is not noted yet, its tool and what no note has drawn on."""
    recalled: tuple[str, ...] = ()
    plan: tuple[PlanItem, ...] = ()
    sections: dict[str, Section] = field(default_factory=dict)
    """By their titles in lower case."""
    reminded: Counter[str] = field(default_factory=Counter)
    repeats: Repeats = field(default_factory=Repeats)
    calculates: bool = False
    has_looked: bool = False
    """Whether any search or reading gave a result, be it empty."""
    failed_search: str = ""
    """The error of the latest that did not."""
    scope: tuple[str, ...] = ()
    looked: Looked = field(default_factory=Looked)
    draft: Draft | None = None
    finish: e.Finish | None = None
    result: e.TurnResult | None = None
    usage: Usage = field(default_factory=Usage)

    @property
    def said(self) -> list[str]:
        """All that the user has said in this turn."""
        recent = [entry.text for entry in self.recent if isinstance(entry, e.UserMessage)]
        return [self.task, *self.folded_messages, *recent]

    @property
    def written(self) -> str:
        """The sections, as the answer will hold them."""
        return "\n\n".join(f"## {one.title}\n\n{one.text}" for one in self.sections.values() if one.text)

    @property
    def as_answered(self) -> str:
        """With the marks that the user saw, so that a follow-up does not build on a doubted claim."""
        if not self.finish:
            return "(left unfinished)"
        return with_marks(self.finish.text, self.result.unverified if self.result else ())

    @property
    def searched_in_vain(self) -> bool:
        return bool(self.failed_search) and not self.has_looked

    @property
    def last_step(self) -> Step | None:
        return next((entry for entry in reversed(self.recent) if isinstance(entry, Step)), None)

    @property
    def open_calls(self) -> list[Call]:
        step = self.last_step
        return step.open_calls if step else []

    @property
    def done(self) -> bool:
        return self.result is not None and self.result.status in ("answered", "not_found")


@dataclass(frozen=True)
class Prefix:
    """What the start of the context draws on. Anything later shows as the call that made it."""

    notes: int = 0
    """How many."""
    plan: tuple[PlanItem, ...] = ()
    sections: tuple[str, ...] = ()
    """Each one's id and title."""


@dataclass
class State:
    options: Options = field(default_factory=Options)
    configured: e.Configured | None = None
    lowered_limit: int | None = None
    attached: e.Attached = field(default_factory=dict)
    indexed: e.Indexed | None = None
    skipped: e.Skipped = field(default_factory=lambda: e.Skipped([]))

    turn: Turn = field(default_factory=Turn)
    earlier_turns: list[tuple[str, str]] = field(default_factory=list)
    scoped_since: int = 0
    """The first turn since the user last changed the scope."""
    progress: Progress = field(default_factory=Progress)
    secrets_used: set[str] = field(default_factory=set)
    approved_scopes: set[str] = field(default_factory=set)

    notes: Shelf = field(default_factory=Shelf)
    calculated: deque[str] = field(default_factory=lambda: deque(maxlen=200))
    """The latest expressions that `calculate` worked out."""
    in_prefix: Prefix = Prefix()
    prefix_version: int = 0
    """Grows whenever the start of the context changes. Until then a request only grows at its end."""
    reply_prefix_version: int = -1
    """The version that the latest reply was given."""

    steps: int = 0
    calls: int = 0
    requests: int = 0

    @property
    def has_documents(self) -> bool:
        return bool(self.options.folder or self.attached)

    @property
    def questions_in_scope(self) -> list[str]:
        """The earlier questions that a follow-up may carry on from."""
        return [said.partition("\n")[0] for said, _ in self.earlier_turns[self.scoped_since :]]

    @property
    def researching(self) -> bool:
        """Whether there are sources, so that an answer must cite them."""
        options = self.options
        return self.has_documents or options.web or options.scholar or options.browser or bool(options.screen)

    @property
    def tools_awaited(self) -> list[str]:
        """The tools of the calls that were rightly made and have yet to start."""
        offered = {spec.name for spec in self.configured.tools} if self.configured else set()
        waiting = [call for call in self.turn.open_calls if call.id not in self.progress.started]
        return [call.name for call in waiting if call.name in offered]

    def apply(self, event: e.Event) -> None:  # noqa: C901 - one flat case for each event
        turn = self.turn
        match event:
            case e.ToolStart():
                self.progress.started.add(event.id)
                if event.arguments is not None:
                    self.progress.inner_calls[event.id] = Call(event.tool, event.arguments, event.id)
            case e.ToolOk() | e.ToolError() | e.Blocked():
                self._take_result(event)
            case e.ModelReply():
                self._take_reply(event)
            case e.NoteAdded():
                self._take_note(event.note)
            case e.Compacted():
                self._fold(event)
            case e.Start():
                self.options = event.options
                self._begin_turn(event)
            case e.TurnStart():
                self.earlier_turns.append(("\n".join(turn.said), turn.as_answered))
                self._begin_turn(event)
            case e.Resumed():
                same = (event.options.token_limit, event.options.model)
                if same != (self.options.token_limit, self.options.model):
                    self.lowered_limit = None
                if event.options.scope != self.options.scope:
                    self.scoped_since = len(self.earlier_turns) + 1
                self.options = event.options
                turn.reminded.pop("near_cap", None)
            case e.Configured():
                if self.configured and event.token_limit != self.configured.token_limit:
                    self.lowered_limit = None
                self.configured = event
                self.prefix_version += 1
            case e.LimitLowered():
                self.lowered_limit = event.token_limit
            case e.UserMessage():
                turn.recent.append(event)
                turn.draft = None
                self.attached |= event.files
            case e.Reminder():
                turn.recent.append(event)
                turn.reminded[event.kind] += 1
                turn.draft = None
            case e.Asked():
                self.requests += 1
                self.progress.requests[event.request_id] = event
                # A call that asks has returned, and so has the one that made it: both may run again.
                self.progress.started -= {event.call_id, event.call_id.partition(".")[0]}
            case e.Decision():
                self.progress.decisions[event.request_id] = event
                if event.approved and event.remember != "once":
                    self.approved_scopes.add(self.progress.requests[event.request_id].scope)
            case e.NotesEdited():
                self.notes.edit(event)
                self._rebuild_prefix()
            case e.NoteRetired():
                self.notes.retire(event.id)
                self._rebuild_prefix()
            case e.Recalled():
                turn.recalled = event.lines
                self._rebuild_prefix()
            case e.Planned():
                turn.plan = event.items
            case e.SectionWritten():
                known = turn.sections.get(key := event.title.casefold())
                number = known.id if known else f"s{len(turn.sections) + 1}"
                turn.sections[key] = Section(number, event.title, event.text)
            case e.NotesStale():
                self.notes.mark_stale(event.ids)
                self._rebuild_prefix()
            case e.SecretUsed():
                self.secrets_used.add(event.name)
            case e.Indexed():
                self.indexed = event
            case e.Skipped():
                self.skipped = event
            case e.Spent():
                turn.usage += event.usage
            case e.Stopped(cause="repeating"):
                turn.repeats = Repeats()
            case e.Stopped(cause="model" | "error"):
                turn.repeats = Repeats()
                self.lowered_limit = None  # The user may mend the server before resuming.
            case e.Finish():
                turn.finish = event
            case e.TurnResult():
                turn.result = event

    def _begin_turn(self, event: e.Start | e.TurnStart) -> None:
        self.turn = Turn(event.question)
        self.notes.begin_turn()
        self.progress = Progress()
        self.attached |= event.files
        self._rebuild_prefix()

    def _take_reply(self, reply: e.ModelReply) -> None:
        self.turn.recent.append(Step(reply))
        self.turn.usage += reply.usage
        self.turn.draft = None if reply.calls else Draft(reply.text)
        self.progress = Progress()
        self.steps += 1
        self.calls += len(reply.calls)
        self.reply_prefix_version = self.prefix_version

    def _take_result(self, result: e.Result) -> None:
        turn, step = self.turn, self.turn.last_step
        if step is None:
            raise KeyError(result.id)
        is_a_search = result.tool in SEARCHES or "search" in result.tool
        if isinstance(result, e.ToolError) and is_a_search:
            turn.failed_search = result.text
        if isinstance(result, e.ToolOk):
            turn.has_looked |= is_a_search or bool(result.read or result.quotable or result.images)
            self.notes.unconfirmed.clear()
            turn.draft = result.draft or turn.draft
            turn.scope = result.scope or turn.scope
            turn.looked.see(result)
            turn.leads.update(dict.fromkeys(lead for lead in result.leads if not turn.reads[lead]))
            for source in result.read if result.tool not in SEARCHES else ():
                turn.leads.pop(source, None)
                turn.reads[source] += 1
            turn.shown.extend(reversed(result.shown))
            self._take_evidence(result)
            if (result.read or result.quotable) and result.tool != "find_all":  # It notes what it reads.
                turn.unnoted[result.id] = (
                    result.tool,
                    stretches(result) or (Shown(f"{result.tool}#{result.id}", 0, 0),),
                )
        if "." in result.id:
            self.progress.inner_results[result.id] = result
            return
        step.results[result.id] = result
        if len(step.results) == len(step.reply.calls):
            turn.repeats.see(step)
            if turn.repeats.score == 0:
                turn.reminded.pop("repeating", None)

    def _take_evidence(self, result: e.ToolOk) -> None:
        self.turn.viewed += [(image.source, image.page) for image in result.images]
        match result.tool, result.data:
            case "add_note", {"id": str(note_id)}:
                self.notes.take_again(note_id)
            case "calculate", {"expression": str(expression)}:
                self.calculated.append(expression)
                self.turn.calculates = True
            case "write_summary", {"accepted": False}:
                self.turn.reminded["repair"] += 1

    def _take_note(self, note: Note) -> None:
        self.notes.add(note)
        self.notes.unconfirmed.add(note.id)
        line = note.place.line if note.place else 0
        for key, (tool, shown) in list(self.turn.unnoted.items()):
            # One note settles the ranked hits of a search. Any other result needs one for each source.
            if tool == "search":
                left = () if any(one.source == note.source for one in shown) else shown
            elif any(one.source == note.source and one.holds(line) for one in shown):
                left = tuple(one for one in shown if one.source != note.source)
            else:
                continue
            if left:
                self.turn.unnoted[key] = tool, left
            else:
                del self.turn.unnoted[key]

    def _fold(self, fold: e.Compacted) -> None:
        turn = self.turn
        folded, turn.recent = turn.recent[: fold.entries], turn.recent[fold.entries :]
        turn.folded_messages += [entry.text for entry in folded if isinstance(entry, e.UserMessage)]
        turn.history.extend(folded, self.notes)
        kept = {key for entry in turn.recent if isinstance(entry, Step) for key in entry.results}
        turn.unnoted = {key: shown for key, shown in turn.unnoted.items() if key in kept}
        turn.fold = fold
        turn.usage += fold.usage
        turn.reminded.pop("fold_soon", None)
        self._rebuild_prefix()

    def after(self, fold: e.Compacted) -> "State":
        """The state that a fold would leave, to build a context from. This one is unchanged."""
        said, reminded = list(self.turn.folded_messages), self.turn.reminded.copy()
        folded = replace(
            self, turn=replace(self.turn, folded_messages=said, reminded=reminded, history=History())
        )
        folded._fold(fold)
        return folded

    def _rebuild_prefix(self) -> None:
        titles = tuple(f"{one.id} {one.title}" for one in self.turn.sections.values() if one.text)
        self.in_prefix = Prefix(len(self.notes.current), self.turn.plan, titles)
        self.prefix_version += 1
