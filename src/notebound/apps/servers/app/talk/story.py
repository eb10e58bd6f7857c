"""A session as the page tells it, read from the journal, so it is the same whichever process runs it."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from msgspec import Struct

from notebound.apps.servers.app import answers
from notebound.apps.servers.app.wording import for_the_page
from notebound.session import events as e
from notebound.session.attachments import MENTION
from notebound.session.journal import JournalReader
from notebound.session.session import JOURNAL, apply_record
from notebound.session.state import State
from notebound.session.transcript import outcome_of
from notebound.session.values import Answer, Call, PlanItem, Usage

StepKind = Literal["step", "fold", "failure", "user", "notice"]
_STEP_CHARACTERS = 300
_DOING = {
    "search": "Search for",
    "grep": "Look for",
    "find_all": "Find every case of",
    "read_file": "Read",
    "read_note": "Read",
    "outline": "Read the outline of",
    "list_files": "List the documents",
    "recall": "Recall",
    "calculate": "Calculate",
}


class Turn(Struct):
    number: int
    question: str
    files: list[str]
    """Those that joined the conversation with it."""
    steps: list[tuple[StepKind, str]]
    plan: tuple[PlanItem, ...]
    answer: answers.Shown | None


class Told(Struct):
    seq: int
    turns: list[Turn]
    context: tuple[int, int]
    """The tokens of the last request, and its limit."""
    folds: int
    usage: Usage


@dataclass
class _Turn:
    start: e.Start | e.TurnStart
    cited_before: int
    """A report numbers its citations through all the turns, and so does the page."""
    changed: int = 0
    """The number of its latest record."""
    steps: list[tuple[int, StepKind, str]] = field(default_factory=list)
    plan: tuple[PlanItem, ...] = ()
    result: Answer | None = None
    answer: answers.Shown | None = None
    usage: Usage = field(default_factory=Usage)

    def since(self, seq: int, number: int) -> Turn:
        question = self.start.question.partition(MENTION)[0]
        steps = [step[1:] for step in self.steps if step[0] > seq]
        return Turn(number, question, list(self.start.files), steps, self.plan, self.answer)


class Story:
    def __init__(self, folder: Path) -> None:
        self.state = State()
        self._reader = JournalReader(folder / JOURNAL)
        self._turns: list[_Turn] = []
        self._context = (0, 0)
        self._folds = 0
        self._lock = threading.RLock()

    def catch_up(self) -> State:
        with self._lock:
            for record in self._reader:
                if isinstance(record.data, e.Start | e.TurnStart):
                    self._turns.append(_Turn(record.data, self._cited()))
                apply_record(self.state, record, self._reader)
                self._take(record)
        return self.state

    def results(self) -> list[Answer | None]:
        self.catch_up()
        return [turn.result for turn in self._turns]

    def since(self, seq: int) -> Told:
        """The turns that changed after that record, each with only its new steps."""
        with self._lock:
            self.catch_up()
            turns = [turn.since(seq, number) for number, turn in enumerate(self._turns) if turn.changed > seq]
            usage = sum((turn.usage for turn in self._turns), Usage())
            return Told(self._reader.seq, turns, self._context, self._folds, usage)

    def _cited(self) -> int:
        """For a turn that has no answer, a report cites the notes."""
        if not self._turns:
            return 0
        last, notes = self._turns[-1], self.state.notes.current.values()
        own = len(last.result.citations) if last.result else sum(bool(note.place) for note in notes)
        return last.cited_before + own

    def _take(self, record: e.Record) -> None:
        event, turn = record.data, self._turns[-1]
        turn.changed, turn.usage, turn.plan = record.seq, self.state.turn.usage, self.state.turn.plan
        turn.steps += [(record.seq, kind, text) for kind, text in _steps(event)]
        match event:
            case e.TurnResult():
                turn.result = event
                turn.answer = answers.shown(outcome_of(self.state, event), event, turn.cited_before)
            case e.Resumed() if not self.state.turn.done:
                turn.result = turn.answer = None
            case e.ModelReply():
                self._context = event.context_tokens, event.token_limit
            case e.Compacted():
                self._folds += 1


def _steps(event: e.Event) -> Iterator[tuple[StepKind, str]]:
    match event:
        case e.ModelReply():
            yield from (("step", _doing(call)) for call in event.calls if call.name != "add_note")
        case e.NoteAdded(note=note):
            yield "step", _short(f"Note from {note.source}: {note.text}" if note.source else note.text)
        case e.NoteRetired():
            yield "step", f"Withdraw the note {event.id}"
        case e.ToolProgress():
            yield "step", _short(event.text)
        case e.Compacted():
            yield "fold", f"Fold the context from {event.tokens_before:,} to {event.tokens_after:,} tokens"
        case e.ToolError() | e.Blocked():
            yield "failure", _short(event.text)
        case e.Reminder(kind="repair") | e.ToolOk(tool="write_summary", draft=None):
            yield "failure", "The answer failed a check, and went back for repair"
        case e.UserMessage():
            yield "user", event.text.partition(MENTION)[0]
        case e.Notice(text=text) | e.LimitLowered(reason=text):
            yield "notice", for_the_page(text)
        case e.NotesStale():
            yield "notice", f"The sources of these notes have changed: {', '.join(event.ids)}"


def _doing(call: Call) -> str:
    if call.name == "write_summary":
        return "Write the answer and check it"
    if call.name == "plan":
        return "Write the plan"
    if call.name == "write_section":
        return _short(f"Write and check the section {call.arguments.get('title')}")
    given = [value if isinstance(value, str) else f"{key} {value}" for key, value in call.arguments.items()]
    return _short(f"{_DOING.get(call.name, call.name)} {', '.join(given)}")


def _short(text: str) -> str:
    return " ".join(text[:_STEP_CHARACTERS].split()) + "…" * (len(text) > _STEP_CHARACTERS)
