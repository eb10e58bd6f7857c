"""What a search gives back."""

from typing import Literal

from msgspec import Struct

from notebound.answering.operations import TableSum
from notebound.documents.dating.dates import beside, dates_of
from notebound.documents.text.document import Document, Place

Standing = Literal["earlier", "later", "order unknown", ""]
Shape = Literal["answer", "clauses", "rivals", "each", "summary", "first", "latest"]
"""One passage that answers; every clause on a topic; documents that answer differently; a passage from each
document that was named; a document's telling sentences; or the first or the latest passage on a subject."""


class Evidence(Struct, frozen=True, omit_defaults=True):
    """`quote` is a slice of the document's text."""

    source: str
    quote: str
    place: Place
    date: str = ""
    standing: Standing = ""
    """In time, beside the quote that leads."""

    @classmethod
    def at(cls, source: str, document: Document, start: int, end: int) -> "Evidence":
        return cls(
            source, document.text[start:end], document.place(start), dates_of(source, document).at(start)
        )

    @property
    def dated(self) -> str:
        return beside(self.source, self.date)


class Findings(Struct, frozen=True, omit_defaults=True):
    """Best first. If nothing is `found`, the evidence is the nearest places to open."""

    evidence: tuple[Evidence, ...] = ()
    found: bool = False
    sure: bool = False
    value: str = ""
    """The few words that answer, with their unit."""
    shape: Shape = "answer"
    doubts: tuple[str, ...] = ()
    """Why it is not sure, or not found, in sentences for the user."""
    sum: TableSum | None = None
    searched: tuple[str, ...] = ()
    """The words of the question that were looked for."""
    scope: tuple[str, ...] = ()
    """The documents that the question was taken to mean."""
    verdict: str = ""
    """Of a question that yes or no answers: which, with the reason."""
