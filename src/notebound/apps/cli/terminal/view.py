"""Showing a session to a person, in plain text. `styled.py` does the same with colour and a gauge."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from notebound.apps.cli.terminal.lines import (
    Line,
    draft_lines,
    ends_a_draft,
    lines_of,
    printable,
    show_progress,
)
from notebound.session.events import AnswerDraft, Record


class View:
    """With `quiet` it shows only warnings, and no work."""

    def __init__(self, stream: TextIO, *, quiet: bool = False) -> None:
        self.stream = stream
        self.draft: list[str] = []
        """The lines to show of the answer that is being written."""
        self._quiet = quiet
        self._named: set[str] = set()
        self._held: list[Line] | None = None

    def show(self, record: Record) -> None:
        if isinstance(record.data, AnswerDraft):
            self.drafting(record.data.text)
        elif self.draft and ends_a_draft(record.data):
            self.drafting("")
        for line in lines_of(record.data):
            if line.kind == "skipped":
                if line.text in self._named:
                    continue
                self._named.add(line.text)
            elif self._quiet and line.kind != "warning":
                continue
            if self._held is None:
                self.line(line)
            else:
                self._held.append(line)

    def drafting(self, text: str) -> None:
        """Only a terminal can take a draft back, so plain text never shows one."""
        self.draft = draft_lines(text)

    def line(self, line: Line) -> None:
        self.say(str(line))

    def say(self, text: str, style: str = "") -> None:
        print(printable(text), file=self.stream, flush=True)

    def answer(self, text: str) -> None:
        self.say(text)

    def indexing(self, done: int, total: int) -> None:
        if self.stream.isatty():
            show_progress(done, total)

    @contextmanager
    def working(self) -> Iterator[None]:
        """Around a run, to show that it is alive while the model thinks."""
        yield

    @contextmanager
    def held(self) -> Iterator[None]:
        """Around a question to the user, so that other calls' lines do not run through it."""
        held: list[Line] = []
        self._held = held
        try:
            yield
        finally:
            self._held = None
            for line in held:
                self.line(line)
