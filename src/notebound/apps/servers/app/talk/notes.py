"""Reading and changing a session's notes.md, a line at a time.

A change names the line that it replaces, and is made on the event loop, where the agent adds its notes too.
So neither can overwrite the other.
"""

import re
from contextlib import nullcontext, suppress
from typing import Literal

from filelock import Timeout
from msgspec import Struct

from notebound.apps.servers.app.answers import Quote
from notebound.apps.servers.app.holdings import Holdings
from notebound.apps.servers.app.talk.talk import Talk
from notebound.apps.servers.app.talk.talks import Talks
from notebound.base.system.threads import in_thread
from notebound.errors import NoteboundError, UsageError
from notebound.gate import Gate
from notebound.notes.file import STALE, NotesFile
from notebound.session.follow import lock_of
from notebound.session.session import NOTES


class Noted(Struct):
    line: str
    text: str
    quote: Quote | None = None
    state: Literal["unchecked", "checked", "changed", "gone"] = "unchecked"
    """Of its source, as that is now."""


class NotesRead(Struct):
    notes: list[Noted]
    typed: dict[str, str]


class Notes:
    def __init__(self, talks: Talks) -> None:
        self._talks = talks

    async def read(self, session: str) -> NotesRead:
        """A line has its source only while it is as code wrote it."""
        talk = self._talks.find(session)
        state = talk.story.catch_up()
        checked = {note.line: note for note in state.notes.current.values() if note.place}
        sources, holdings = {note.source for note in checked.values()}, Holdings.of(state, talk.folder)
        digests = await in_thread(lambda: _digests(holdings, sources))
        notes = []
        for line in filter(str.strip, _lines(_file(talk))):
            if (note := checked.get(line.removeprefix(STALE))) and note.place:
                claim = "" if note.text.split() == note.quote.split() else note.text
                quote, now = Quote.of(note.cited(note.quote, note.place)), digests.get(note.source)
                notes.append(Noted(line, claim, quote, _state(note.digest, now)))
            else:
                notes.append(Noted(line, re.sub(r" \[n\d+\]$", "", line)))
        return NotesRead(notes, talk.unsent.read().typed)

    async def add(self, session: str, text: str) -> None:
        _file(self._talks.find(session)).append(_one_line(text))

    async def change(self, session: str, line: str, text: str) -> None:
        self._replace(session, line, [_one_line(text)])

    async def delete(self, session: str, line: str) -> None:
        self._replace(session, line, [])

    def _replace(self, session: str, line: str, new: list[str]) -> None:
        talk = self._talks.find(session)
        try:
            with nullcontext() if talk.busy else lock_of(talk.folder, seconds=0.3):
                lines = _lines(file := _file(talk))
                if line not in lines:
                    raise UsageError("That note was changed elsewhere meanwhile. Add your text as a new one.")
                at = lines.index(line)
                lines[at : at + 1] = new
                file.replace("\n".join(lines))
        except Timeout:
            raise UsageError("Another program is writing these notes. Try again when it ends.") from None


def _one_line(text: str) -> str:
    if not text.strip():
        raise UsageError("The note is empty. Write something, or delete it.")
    return " ".join(text.split())


def _digests(holdings: Holdings, names: set[str]) -> dict[str, str | None]:
    with suppress(NoteboundError):  # The folder is away.
        sources = holdings.sources()
        return {name: sources.digest(name) for name in names}
    return {}


def _state(noted: str, now: str | None) -> Literal["checked", "changed", "gone"]:
    if now is None:
        return "gone"
    return "checked" if now == noted else "changed"


def _file(talk: Talk) -> NotesFile:
    return NotesFile(talk.folder / NOTES, Gate(write=[talk.folder]))


def _lines(file: NotesFile) -> list[str]:
    return re.split(r"\r\n?|\n", file.read())
