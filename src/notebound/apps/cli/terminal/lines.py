"""Records as lines of plain text. What a terminal says of a record is decided here."""

import re
import shutil
import sys
import textwrap
from dataclasses import dataclass
from typing import Literal

import msgspec

from notebound.evidence.values import Note
from notebound.session import events as e
from notebound.session.values import Call, Request, Usage

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDTH = 100
Kind = Literal["step", "note", "fold", "failure", "detail", "user", "warning", "skipped"]


@dataclass(frozen=True)
class Line:
    """Its text is safe to print, and has no line break."""

    kind: Kind
    text: str
    reply: e.ModelReply | None = None
    """On the first line of a step, for its number and its gauge."""

    @property
    def whole(self) -> bool:
        """Whether it is shown in full, however long it is."""
        return self.kind in ("user", "warning", "skipped")

    def __str__(self) -> str:
        text = self.text if self.whole or len(self.text) <= _WIDTH else f"{self.text[: _WIDTH - 3]}..."
        if self.reply:
            gauge = f"  [{self.reply.context_tokens}/{self.reply.token_limit}]"
            return f"{self.reply.step:>3}  {text}{gauge if self.reply.token_limit else ''}"
        return text if self.kind == "skipped" else f"     {text}"


def printable(text: str) -> str:
    """Control characters are shown as escapes, so that a document cannot drive the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def describe(record: e.Record) -> list[str]:
    """What a person watching should be told of a record. Often nothing."""
    return [str(line) for line in lines_of(record.data)]


def lines_of(event: e.Event) -> list[Line]:  # noqa: C901 - one flat case for each event
    match event:
        case e.ModelReply():
            first, *others = dict.fromkeys(map(_call, event.calls)) or ["answer"]
            return [_line("step", first, event), *(_line("step", text) for text in others)]
        case e.ToolStart(arguments=dict(arguments)):
            return [_line("detail", _call(Call(event.tool, arguments)))]
        case e.NoteAdded():
            return [_line("note", _note(event.note))]
        case e.NoteRetired():
            return [_line("note", f"- [{event.id}] is withdrawn")]
        case e.Recalled():
            return [_line("detail", f"recalled {line}") for line in event.lines]
        case e.Planned():
            return [_line("detail", str(item)) for item in event.items]
        case e.Compacted():
            return [_line("fold", f"folded: {event.tokens_before:,} -> {event.tokens_after:,} tokens")]
        case e.ToolError() | e.Blocked():
            return [_line("failure", event.text)]
        case e.ToolProgress():
            return [_line("detail", event.text)]
        case e.Reminder(kind="repair") | e.ToolOk(tool="write_summary", draft=None):
            return [_line("detail", "the answer is sent back for repair")]
        case e.Resumed():
            return [_line("detail", f"the session goes on, with {event.options.model}")]
        case e.NotesEdited():
            return [_line("detail", f"notes edited: {len(event.added)} added, {len(event.removed)} removed")]
        case e.NotesStale():
            return [_line("warning", f"stale, as the source has changed: {', '.join(event.ids)}")]
        case e.UserMessage():
            return [_line("user", f"you: {event.text}")]
        case e.Notice():
            return [_line("warning", event.text)]
        case e.LimitLowered():
            return [_line("warning", f"The token limit is lowered to {event.token_limit}. {event.reason}")]
        case e.Skipped():
            groups = {"skipped": event.files, "partly read": event.partly_read}
            return [
                _line("skipped", f"{label} {file.source}: {file.reason}")
                for label, files in groups.items()
                for file in files
            ]
    return []


def draft_lines(text: str) -> list[str]:
    """The end of a draft, under a line that says what it is."""
    width, height = shutil.get_terminal_size()
    room = max(min(height // 2, 12), 1)
    lines = printable(text[-width * room :]).split("\n")
    rows = [row for line in lines for row in textwrap.wrap(line, max(width - 8, 10))]
    return ["Draft, not checked yet:", *indented("\n".join(rows[-room:]))] if text else []


def ends_a_draft(event: e.Event) -> bool:
    """A draft stays in view while it is checked."""
    if isinstance(event, e.ModelReply):
        return bool(event.calls) and all(call.name != "write_summary" for call in event.calls)
    if isinstance(event, e.ToolOk | e.ToolError):
        return event.tool == "write_summary"
    return isinstance(event, e.Reminder | e.Finish | e.TurnResult | e.UserMessage)


def request_text(request: Request) -> str:
    """Who asks, and for an approval all of what would happen, indented so that it cannot pose as ours."""
    who = request.tool if request.agent == "main" else f"{request.tool}, for sub-agent {request.agent},"
    heading = f"{who} needs your approval:" if request.kind == "approval" else f"{who} asks:"
    return printable("\n".join([" ".join(heading.split()), *indented(request.what)]))


def indented(text: str) -> list[str]:
    return [f"     | {line}" for line in text.split("\n")]


def usage_text(usage: Usage) -> str:
    parts = [f"{usage.steps:,} step{'' if usage.steps == 1 else 's'}"]
    if usage.input_tokens:
        parts.append(
            f"{usage.input_tokens:,} tokens in ({usage.cached_tokens / usage.input_tokens:.0%} cached)"
        )
        parts.append(f"{usage.output_tokens:,} out")
        parts.append("cost unknown" if usage.cost is None else f"cost {usage.cost:.4f}")
    else:
        parts.append("0 tokens, no cost")
    return ", ".join(parts)


def _line(kind: Kind, text: str, reply: e.ModelReply | None = None) -> Line:
    return Line(kind, printable(" ".join(text[:2000].split())), reply)


def _call(call: Call) -> str:
    if call.name == "add_note":  # The note has a line of its own once its quote is found.
        return f"add_note {call.arguments.get('source') or ''}"
    if call.name in ("plan", "write_section"):  # The plan has lines of its own.
        return f"{call.name} {call.arguments.get('title') or ''}"
    shown = [
        value if isinstance(value, str) else f"{name}={msgspec.json.encode(value).decode()}"
        for name, value in call.arguments.items()
    ]
    return " ".join([call.name, *shown])


def _note(note: Note) -> str:
    return f"+ [{note.id}] {note.text}"


def show_progress(done: int, total: int, doing: str = "Reading", things: str = "files") -> None:
    """One line on stderr that rewrites itself, and is wiped at the end."""
    line = f"{doing} {done:,} of {total:,} {things}"
    print(" " * len(line) if done == total else line, end="\r", file=sys.stderr, flush=True)
