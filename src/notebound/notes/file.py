"""notes.md: one line a note, for people to read and edit.

Lines are never parsed for evidence. A line counts as a checked note only while it equals the one in
the journal; any other line is the user's own, and has no source.
"""

import codecs
import re
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from notebound.documents.library.stamps import Stamp, stamp_of
from notebound.evidence.values import Note
from notebound.gate import Gate
from notebound.session.events import NoteAdded, NoteRetired, NotesEdited, NotesStale
from notebound.session.session import NOTES, Session

STALE = "[stale] "
_DECORATION = re.compile(r"(?:[-*+•>]|\d+[.)]|\[stale\]) ")
_ID = re.compile(r" ?\[n([1-9]\d{0,8})\]$")
_LINE_END = re.compile(r"\r\n?|\n")


class NotesFile:
    """The file itself, in whatever way an editor has saved it."""

    def __init__(self, path: Path, gate: Gate) -> None:
        self.path = path
        self.gate = gate
        self._bytes, self._text, self._utf8 = b"", "", True
        self._stamp: Stamp | None = None

    def read(self) -> str:
        self._load()
        return self._text

    def append(self, line: str) -> None:
        if self._stamp is None or self._stamp != self._current_stamp():
            self._load()
        addition = ("\n" if self._text and not self._text.endswith(("\n", "\r")) else "") + line + "\n"
        if self._utf8:
            self.gate.append(self.path, addition.encode())
            self._bytes, self._text = self._bytes + addition.encode(), self._text + addition
            self._stamp = self._current_stamp()
        else:
            self.replace(self._text + addition)

    def replace(self, text: str) -> None:
        self.gate.replace(self.path, text.encode(), private=True)

    def _load(self) -> None:
        stamp = self._current_stamp()
        if stamp and stamp != self._stamp:  # It may have become a link to a file elsewhere.
            self.gate.check_write(self.path)
        self._stamp = stamp
        content = self.path.read_bytes() if stamp else b""
        if content != self._bytes:
            self._bytes, (self._text, self._utf8) = content, decoded(content)

    def _current_stamp(self) -> Stamp | None:
        try:
            return stamp_of(self.path.stat())
        except FileNotFoundError:
            return None


class SessionNotes:
    """Keeps the file and the journal's notes in step."""

    def __init__(self, session: Session, file: NotesFile | None = None) -> None:
        self._session = session
        self._file = file or NotesFile(session.folder / NOTES, session.gate)
        self._agreed: str | None = None
        """A text that matches the journal. While the file reads so, nobody has edited it."""

    def add(self, note: Note) -> Note:
        """Give the note an id and keep it. Adding it again, as after a kill, adds nothing."""
        shelf = self._session.state.notes
        known = shelf.same_as(note := self._session.without_secrets(note))
        if known is None:
            self._session.record(NoteAdded(replace(note, id=f"n{shelf.highest + 1}")))
        note = known or shelf.current[f"n{shelf.highest}"]
        with self._session.storing():
            if known is None or f"[{note.id}]" not in self._file.read():
                self._file.append(note.line)
                self._agreed = None if self._agreed is None else f"{self._agreed}{note.line}\n"
        return note

    def retire(self, note_id: str) -> None:
        """Take a note out of the journal's notes and the file. Doing it again, as after a kill, is safe."""
        shelf = self._session.state.notes
        if note_id in shelf.current:
            self._session.record(NoteRetired(note_id))
        line = next(note.line for note in reversed(shelf.removed) if note.id == note_id)
        self._rewrite(lambda written: None if " ".join(written.split()).endswith(line) else written)

    def write_unconfirmed(self) -> None:
        """Only a line that is missing after its call's result was deleted on purpose."""
        shelf = self._session.state.notes
        for note_id in sorted(shelf.unconfirmed & shelf.current.keys()):
            if shelf.same_as(shelf.current[note_id]):
                self.add(shelf.current[note_id])

    def take_edits(self) -> None:
        """Journal whatever was changed in the file from outside."""
        with self._session.storing():
            text = self._file.read()
        if text != self._agreed:
            edit = self._difference(text)
            if edit.added or edit.removed:
                self._session.record(edit)
            self._agreed = text

    def mark_stale(self, digest_of: Callable[[str], str | None]) -> None:
        """Mark the notes whose source is no longer as it was when they were taken."""
        sourced = [note for note in self._session.state.notes.current.values() if note.quote]
        digests = {source: digest_of(source) for source in {note.source for note in sourced}}
        changed = [note for note in sourced if not note.stale and note.digest != digests[note.source]]
        if not changed:
            return
        self._session.record(NotesStale(tuple(note.id for note in changed)))
        lines = {note.line for note in changed}
        self._rewrite(lambda line: STALE + line if line in lines else line)

    def _rewrite(self, change: Callable[[str], str | None]) -> None:
        with self._session.storing():
            # The whole file is written again, so it is read as it is, whatever a subclass shows of it.
            changed = map(change, _LINE_END.split(NotesFile.read(self._file)))
            self._file.replace("\n".join(line for line in changed if line is not None))

    def _difference(self, text: str) -> NotesEdited:
        shelf = self._session.state.notes
        missing = {_key(note): note for note in shelf.current.values()}
        deleted = {_key(note) for note in shelf.removed}
        known = set(missing)
        new: dict[str, None] = {}
        for written in _LINE_END.split(text):
            line = " ".join(self._session.without_secrets(written).split())
            while line not in known and line not in deleted and (decoration := _DECORATION.match(line)):
                line = line[decoration.end() :]
            if line in known:
                missing.pop(line, None)
            elif line:
                new[line] = None
        removed = tuple(note.id for note in missing.values())
        return NotesEdited(self._as_notes(list(new), shelf.current.keys() - removed), removed)

    def _as_notes(self, lines: list[str], taken: set[str]) -> tuple[Note, ...]:
        """An edited line keeps its id, so that a citation of it is seen to have lost its source."""
        shelf = self._session.state.notes
        deleted = {_key(note): note for note in shelf.removed}
        ids = {line: _ID.search(line) for line in lines}
        highest = max([shelf.highest, *(int(found[1]) for found in ids.values() if found)])
        notes = []
        for line, found in ids.items():
            note = deleted.get(line) or Note(f"n{found[1]}" if found else "", line, by_user=True)
            if not note.id or note.id in taken:
                highest += 1
                note = Note(f"n{highest}", line, by_user=True)
            taken.add(note.id)
            notes.append(note)
        return tuple(notes)


def shown(note: Note) -> str:
    """A note as a model sees it. The id comes first, where clipping cannot take it."""
    if note.by_user:
        return f"[{note.id}] (the user's line, not checked) {without_id(note.text)}"
    warning = "(stale: its source has changed) " if note.stale else ""
    return f"[{note.id}] {warning}{without_id(note.line)}"


def without_id(line: str) -> str:
    return _ID.sub("", line)


def _key(note: Note) -> str:
    return note.text if note.by_user and not note.remembered else note.line


def decoded(content: bytes) -> tuple[str, bool]:
    """The text, and whether it was UTF-8."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace"), False
    try:
        return content.decode("utf-8-sig"), True
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace"), False
