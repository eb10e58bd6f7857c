"""A session as the page tells it, read from the journal, so it is the same whichever process runs it."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from notebound.apps.servers.app import answers
from notebound.session import events as e
from notebound.session.journal import JournalReader
from notebound.session.session import JOURNAL, apply_record
from notebound.session.state import State
from notebound.session.transcript import outcome_of
from notebound.session.values import Call, Usage

_STEP_CHARACTERS = 300
_DOING = {
    "search": "Search for",
    "grep": "Look for",
    "read_file": "Read",
    "read_note": "Read",
    "outline": "Read the outline of",
    "list_files": "List the documents",
    "recall": "Recall",
    "calculate": "Calculate",
}


@dataclass
class _Turn:
    question: str
    changed: int = 0
    """The number of its latest record."""
    steps: list[tuple[int, str, str]] = field(default_factory=list)
    """Each one's record, kind and text."""
    answer: dict[str, Any] | None = None
    usage: Usage = field(default_factory=Usage)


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
                apply_record(self.state, record, self._reader)
                self._take(record)
        return self.state

    def since(self, seq: int) -> dict[str, Any]:
        """The turns that changed after that record, each with only its new steps."""
        with self._lock:
            self.catch_up()
            return self._since(seq)

    def _since(self, seq: int) -> dict[str, Any]:
        turns = [
            {
                "number": number,
                "question": turn.question,
                "steps": [step[1:] for step in turn.steps if step[0] > seq],
                "answer": turn.answer,
            }
            for number, turn in enumerate(self._turns)
            if turn.changed > seq
        ]
        usage = sum((turn.usage for turn in self._turns), Usage())
        gauge = {"context": self._context, "folds": self._folds, "usage": usage}
        return {"seq": self._reader.seq, "turns": turns, "gauge": gauge}

    def _take(self, record: e.Record) -> None:
        event = record.data
        if isinstance(event, e.Start | e.TurnStart):
            self._turns.append(_Turn(event.question))
        turn = self._turns[-1]
        turn.changed, turn.usage = record.seq, self.state.turn.usage
        turn.steps += [(record.seq, kind, text) for kind, text in _steps(event)]
        match event:
            case e.TurnResult():
                turn.answer = answers.shown(outcome_of(self.state, event), event)
            case e.Resumed() if not self.state.turn.done:
                turn.answer = None
            case e.ModelReply():
                self._context = event.context_tokens, event.token_limit
            case e.Compacted():
                self._folds += 1


def _steps(event: e.Event) -> Iterator[tuple[str, str]]:
    match event:
        case e.ModelReply():
            yield from (("step", _doing(call)) for call in event.calls if call.name != "add_note")
        case e.NoteAdded(note=note):
            yield "step", _short(f"Note from {note.source}: {note.text}" if note.source else note.text)
        case e.NoteRetired():
            yield "step", f"Withdraw the note {event.id}"
        case e.Planned():
            yield from (("step", _short(str(item))) for item in event.items)
        case e.ToolProgress():
            yield "step", _short(event.text)
        case e.Compacted():
            yield "fold", f"Fold the context from {event.tokens_before:,} to {event.tokens_after:,} tokens"
        case e.ToolError() | e.Blocked():
            yield "failure", _short(event.text)
        case e.Reminder(kind="repair") | e.ToolOk(tool="write_summary", draft=None):
            yield "failure", "The answer failed a check, and went back for repair"
        case e.UserMessage():
            yield "user", event.text
        case e.Notice(text=text) | e.LimitLowered(reason=text):
            yield "notice", text
        case e.NotesStale():
            yield "notice", f"The sources of these notes have changed: {', '.join(event.ids)}"


def _doing(call: Call) -> str:
    if call.name == "write_summary":
        return "Write the answer and check it"
    if call.name == "plan":
        return "Plan:"
    if call.name == "write_section":
        return _short(f"Write and check the section {call.arguments.get('title')}")
    given = [value if isinstance(value, str) else f"{key} {value}" for key, value in call.arguments.items()]
    return _short(f"{_DOING.get(call.name, call.name)} {', '.join(given)}")


def _short(text: str) -> str:
    return " ".join(text[:_STEP_CHARACTERS].split()) + "…" * (len(text) > _STEP_CHARACTERS)
