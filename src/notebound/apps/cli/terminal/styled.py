"""Showing a session on a terminal. Everything goes to rich as `Text`, so markup in a document stays text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from notebound.apps.cli.terminal.lines import Line, printable
from notebound.apps.cli.terminal.view import View
from notebound.session.events import ModelReply

_STYLES = {
    "note": "green",
    "fold": "magenta",
    "failure": "red",
    "detail": "dim",
    "user": "cyan",
    "warning": "yellow",
    "skipped": "yellow",
}
_ANSWER_STYLES = {
    r"\[n\d+\]": "green",
    r"(?m)^(No sure answer|Several documents fit|The documents do not seem).*$": "bold yellow",
    r"(?m)^Quoted from the web.*$": "bold yellow",
    r"\A\n?.+(?=\n\nQuoted from)": "bold",
    r"(?m)^(Sources|Unverified):$": "bold",
    r"\[(n\d+: )?unverified[^\]\n]*\]": "bold red",
}
_LIST_ITEM = re.compile(r" {0,8}([-*]|\d{1,3}[.)]|\[n\d+\]) ")
_MARGIN = 5
_BAR = 10


class StyledView(View):
    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream)
        self._console = Console(file=stream, force_terminal=True, highlight=False)
        self._status = self._console.status("")
        self._spinning = False

    def line(self, line: Line) -> None:
        text = Text(line.text, _STYLES.get(line.kind, ""))
        if line.whole:
            self._console.print(Padding.indent(text, _MARGIN))
            return
        if line.kind == "step":
            text.stylize("bold", 0, len(line.text.partition(" ")[0]))
        number = f"{line.reply.step:>3}  " if line.reply else " " * _MARGIN
        gauge = self._gauge(line.reply) if line.reply and line.reply.token_limit else Text()
        room = max(self._console.width - len(number) - gauge.cell_len, 10)
        text.truncate(room, overflow="crop" if self._ascii else "ellipsis", pad=bool(gauge))
        self._console.print(Text.assemble((number, "dim"), text, gauge), no_wrap=True, overflow="crop")

    def say(self, text: str, style: str = "") -> None:
        # Left for the terminal to wrap, so that a command or a path can be copied whole.
        self._console.print(Text(printable(text), style), soft_wrap=True)

    def answer(self, text: str) -> None:
        styled = Text(printable(text))
        for pattern, style in _ANSWER_STYLES.items():
            styled.highlight_regex(pattern, style)
        for line in styled.split(allow_blank=True):
            if line.plain.startswith("To continue:"):
                self.say(line.plain)
                continue
            hang = " " * len(item[0]) if (item := _LIST_ITEM.match(line.plain)) else ""
            rows = line[len(hang) :].wrap(self._console, max(self._console.width - len(hang), 10))
            for row in rows:
                row.rstrip()
            self._console.print(line[: len(hang)] + Text(f"\n{hang}").join(rows), soft_wrap=True)

    def drafting(self, text: str) -> None:
        super().drafting(text)
        self._status.update(Text("\n".join(self.draft), "dim"))

    def indexing(self, done: int, total: int) -> None:
        self._status.update("" if done == total else f"Reading {done:,} of {total:,} files")

    @contextmanager
    def working(self) -> Iterator[None]:
        self._spinning = True
        try:
            with self._status:
                yield
        finally:
            self._spinning = False

    @contextmanager
    def held(self) -> Iterator[None]:
        self._status.stop()
        try:
            with super().held():
                yield
        finally:
            if self._spinning:
                self._status.start()

    @property
    def _ascii(self) -> bool:
        return self._console.options.ascii_only

    def _gauge(self, reply: ModelReply) -> Text:
        share = min(reply.context_tokens / reply.token_limit, 1)
        filled = max(round(share * _BAR), 1)
        full, empty = "#." if self._ascii else "━─"
        limit = f"{reply.token_limit:,}"
        return Text.assemble(
            "  ",
            (full * filled, "yellow" if share > 0.8 else "cyan"),
            (f"{empty * (_BAR - filled)} {reply.context_tokens:>{len(limit)},}/{limit}", "dim"),
        )
