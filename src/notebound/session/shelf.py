"""The notes of a session, as its journal tells them."""

from msgspec.structs import replace

from notebound.evidence.values import Note
from notebound.session.events import NotesEdited
from notebound.session.values import Shown


class Shelf:
    def __init__(self) -> None:
        self.current: dict[str, Note] = {}
        self.removed: list[Note] = []
        """Kept so that a line which the user deletes and then restores is known again."""
        self.retired: set[str] = set()
        """Those of them that the model removed."""
        self.noted_sources: set[str] = set()
        """In this turn. A note that the user deleted counts, so that a survey does not bring it back."""
        self.of_this_turn: set[str] = set()
        self.unconfirmed: set[str] = set()
        """Journalled, with no `tool_ok` since: a kill may have come before the line was written."""
        self.highest = 0
        self.losses = 0
        """How often a note was removed or went stale."""
        self._ids: dict[tuple[str, str, str, str], str] = {}
        self._lines: dict[str, dict[str, int]] = {}
        """The line of each note that stands, by its source and its id."""

    def same_as(self, note: Note) -> Note | None:
        known = self.current.get(self._ids.get(_key(note), ""))
        return known if known and not known.stale and known.remembered == known.by_user else None

    def draw_on(self, shown: Shown) -> bool:
        """Whether a note that stands was taken from there."""
        lines = self._lines.get(shown.source)
        return lines is not None and any(map(shown.holds, lines.values()))

    def add(self, note: Note) -> None:
        self.current[note.id] = note
        self.highest = max(self.highest, int(note.id[1:]))
        self._ids[_key(note)] = note.id
        self.retired.discard(note.id)
        if note.place and not note.stale:
            self._lines.setdefault(note.source, {})[note.id] = note.place.line
        self.take_again(note.id)

    def take_again(self, note_id: str) -> None:
        if note := self.current.get(note_id):
            self.of_this_turn.add(note_id)
            if not note.stale:
                self.noted_sources.add(note.source)

    def begin_turn(self) -> None:
        self.noted_sources, self.of_this_turn = set(), set()

    def edit(self, edit: NotesEdited) -> None:
        for note_id in edit.removed:
            self._remove(note_id)
        for note in edit.added:
            self.add(note)

    def retire(self, note_id: str) -> None:
        self._remove(note_id)
        self.retired.add(note_id)

    def mark_stale(self, ids: tuple[str, ...]) -> None:
        for note_id in ids:
            self.current[note_id] = replace(self.current[note_id], stale=True)
            self.noted_sources.discard(self.current[note_id].source)
            self._lose(self.current[note_id])

    def _remove(self, note_id: str) -> None:
        self.removed.append(note := self.current.pop(note_id))
        self._lose(note)

    def _lose(self, note: Note) -> None:
        self._lines.get(note.source, {}).pop(note.id, None)
        self.losses += 1


def _key(note: Note) -> tuple[str, str, str, str]:
    """A log may have the same words on many days, and a sheet the same row twice."""
    return note.text, note.source, note.quote, str(note.place)
