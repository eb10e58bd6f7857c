"""Reading and changing a session's notes.md, a line at a time.

A change names the line that it replaces, and is made on the event loop, where the agent adds its notes too.
So neither can overwrite the other.
"""

import re
from contextlib import nullcontext
from typing import Any

from filelock import Timeout

from notebound.apps.servers.app.answers import cited
from notebound.apps.servers.app.talks import Talk, Talks
from notebound.errors import UsageError
from notebound.gate import Gate
from notebound.notes.file import STALE, NotesFile
from notebound.session.follow import lock_of
from notebound.session.session import NOTES


class Notes:
    def __init__(self, talks: Talks) -> None:
        self._talks = talks

    async def read(self, session: str) -> list[dict[str, Any]]:
        """A line has its source only while it is as code wrote it."""
        talk = self._talks.find(session)
        checked = {note.line: note for note in list(talk.story.catch_up().notes.current.values())}
        notes: list[dict[str, Any]] = []
        for line in filter(str.strip, _lines(_file(talk))):
            if (note := checked.get(line.removeprefix(STALE))) and note.place:
                claim = "" if note.text.split() == note.quote.split() else note.text
                source = cited(note.cited(note.quote, note.place))
                notes.append({"line": line, "text": claim, "cited": source, "stale": note.stale})
            else:
                notes.append({"line": line, "text": re.sub(r" \[n\d+\]$", "", line)})
        return notes

    async def add(self, session: str, text: str) -> None:
        if not text.strip():
            raise UsageError("The note is empty. Write something first.")
        _file(self._talks.find(session)).append(" ".join(text.split()))

    async def change(self, session: str, line: str, text: str) -> None:
        """With no text, the line is deleted."""
        talk = self._talks.find(session)
        try:
            with nullcontext() if talk.busy else lock_of(talk.folder, seconds=0.3):
                lines = _lines(file := _file(talk))
                if line not in lines:
                    raise UsageError("That note was changed elsewhere meanwhile. Add your text as a new one.")
                at = lines.index(line)
                lines[at : at + 1] = [" ".join(text.split())] if text.strip() else []
                file.replace("\n".join(lines))
        except Timeout:
            raise UsageError("Another program is writing these notes. Try again when it ends.") from None


def _file(talk: Talk) -> NotesFile:
    return NotesFile(talk.folder / NOTES, Gate(write=[talk.folder]))


def _lines(file: NotesFile) -> list[str]:
    return re.split(r"\r\n?|\n", file.read())
