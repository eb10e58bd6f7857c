"""Two judges of a draft's citations: the sources as they are now, and the record of an earlier check."""

import re
from collections.abc import Container

from notebound.documents.library import Document
from notebound.evidence.pieces import Judge
from notebound.evidence.quotes import QuoteNotFound, locate
from notebound.evidence.values import Citation, Note, Unverified
from notebound.notes.sources import Sources, digest
from notebound.session.transcript import Outcome

_NO_FINDING = re.compile(r"#|\W*$|plan\b|FILES:", re.IGNORECASE)
_NO_SUCH_NOTE = "there is no such note"


class BySources(Judge):
    """`[all notes]` stands for the notes in `among`, and the user's."""

    def __init__(self, notes: dict[str, Note], sources: Sources, among: Container[str]) -> None:
        self.notes = notes
        self.doubts: list[Unverified] = []
        self._sources = sources
        self._among = among
        self._last: tuple[str, Document | None, str] = ("", None, "")

    def all_ids(self) -> list[str]:
        """The evidence and the user's lines, but no plans or headings."""
        retaken = {note.source for note in self.notes.values() if note.source and not note.stale}
        return [
            note.id
            for note in self.notes.values()
            if (note.source and note.id in self._among and not (note.stale and note.source in retaken))
            or (note.by_user and not _NO_FINDING.match(note.text))
        ]

    def citation(self, note_id: str) -> Citation | str:
        note = self.notes.get(note_id)
        if note is None:
            return _NO_SUCH_NOTE
        if note.remembered:
            return "your own line in the notebook"
        if note.place is None:
            return "a line written or edited by the user" if note.by_user else "a note with no source"
        if self._last[0] != note.source:
            document = self._sources.current(note.source)
            self._last = note.source, document, digest(document) if document else ""
        _, document, current = self._last
        if note.image:
            return note.cited("", note.place, document)
        if document is None:
            return f"stale: {note.source} is gone"
        if current == note.digest:
            return note.cited(note.quote, note.place, document)
        try:
            span = locate(document, note.quote, near=note.place.line)
        except QuoteNotFound:
            return f"stale: {note.source} has changed and no longer holds the quote"
        return note.cited(document.text[span.start : span.end], document.place(span.start), document)


class ByRecord(Judge):
    """Marks just what the answer marked, since the sources may have changed."""

    def __init__(self, outcome: Outcome) -> None:
        self.notes = outcome.notes
        self.doubts = outcome.unverified
        self._citations = {citation.id: citation for citation in outcome.citations}
        self._reasons = {item.text: item.reason for item in outcome.unverified}

    def all_ids(self) -> list[str]:
        return [key for key in self.notes if key in self._citations or key in self._reasons]

    def citation(self, note_id: str) -> Citation | str:
        return self._citations.get(note_id) or self._reasons.get(note_id, _NO_SUCH_NOTE)
