"""From a note to a citation, checked against its source as that is now."""

import re
from contextlib import suppress
from itertools import chain

from notebound.library import Document, QuoteNotFound, locate
from notebound.session.values import Citation, Note
from notebound.sources import Sources, digest

_NO_FINDING = re.compile(r"#|\W*$|plan\b|FILES:", re.IGNORECASE)


class Evidence:
    def __init__(self, notes: dict[str, Note], sources: Sources) -> None:
        self.notes = notes
        self._sources = sources
        self._last: tuple[str, Document | None, str] = ("", None, "")

    def citation(self, note_id: str) -> Citation | str:
        """The citation, or the reason why there is none."""
        note = self.notes.get(note_id)
        if note is None:
            return "there is no such note"
        if note.place is None:
            return "a line written or edited by the user" if note.by_user else "a note with no source"
        if self._last[0] != note.source:
            document = self._sources.current(note.source)
            self._last = note.source, document, digest(document) if document else ""
        _, document, current = self._last
        if document is None:
            return f"stale: {note.source} is gone"
        place, quote = note.place, note.quote
        if current != note.digest:
            try:
                span = locate(document, quote, near=place.line)
            except QuoteNotFound:
                return f"stale: {note.source} has changed and no longer holds the quote"
            place, quote = document.place(span.start), document.text[span.start : span.end]
        return Citation(
            note.source, quote, place.page, place.line, str(place), place.headers, note.id, note.text
        )

    def holds(self, words: str, citations: list[Citation], known: Document) -> bool:
        """Whether the words are in what is `known`, or anywhere in a cited source. Case is forgiven."""
        sources = map(self._sources.current, dict.fromkeys(citation.source for citation in citations))
        for document in filter(None, chain([known], sources)):
            with suppress(QuoteNotFound):
                return bool(locate(Document(document.text.lower()), words.lower()))
        return False

    def all_ids(self) -> list[str]:
        """What `[all notes]` stands for: the evidence and the user's lines, but no plans or headings."""
        retaken = {note.source for note in self.notes.values() if note.source and not note.stale}
        return [
            note.id
            for note in self.notes.values()
            if (note.source and not (note.stale and note.source in retaken))
            or (note.by_user and not _NO_FINDING.match(note.text))
        ]
