"""What a search gives back, and how a stretch of a document becomes a quote."""

import re
from collections.abc import Iterable

from msgspec import Struct

from notebound.documents.library import Library
from notebound.documents.text.document import Document, Place
from notebound.documents.text.passages import Passage
from notebound.documents.text.sentences import split_sentences
from notebound.errors import Unreadable

_MOST_QUOTES = 8
_MOST_SOURCES = 5
_MOST_CHARS = 2600
_MOST_INTRODUCED = 400


class Evidence(Struct, frozen=True):
    """`quote` is a slice of the document's text. Evidence that is not `strong` may only be related."""

    source: str
    quote: str
    place: Place
    strong: bool


class Findings(Struct, frozen=True):
    """Best first, a chain in its order. If nothing is `found`, the evidence is the nearest misses."""

    evidence: tuple[Evidence, ...]
    found: bool
    searched: tuple[str, ...]
    """The words of the query that were looked for."""
    sure: bool = False
    value: str = ""
    """The few words of the first quote that answer."""
    scope: tuple[str, ...] = ()
    """The documents that the question was taken to mean."""
    unknown: str = ""
    """What the question calls a document that is not there."""
    rivals: tuple[str, ...] = ()
    """Documents that answer alike, but with different figures."""


class Quote(Struct, frozen=True):
    """`start` and `end` count from the start of the passage."""

    passage: Passage
    start: int
    end: int
    strong: bool

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    def overlaps(self, other: "Quote") -> bool:
        same = (self.passage.source, self.passage.start) == (other.passage.source, other.passage.start)
        return same and self.start < other.end and other.start < self.end


def as_evidence(library: Library, quotes: Iterable[Quote]) -> tuple[Evidence, ...]:
    """As many as a person will read. Leaves out repeats, and what a file has lost since it was indexed."""
    kept: list[tuple[Quote, Evidence]] = []
    for quote in quotes:
        source = quote.passage.source
        if any(quote.overlaps(other) for other, _ in kept) or not (evidence := _placed(library, quote)):
            continue
        size = sum(len(each.quote) for _, each in kept) + len(evidence.quote)
        sources = {source, *(each.source for _, each in kept)}
        if not kept or (len(kept) < _MOST_QUOTES and len(sources) <= _MOST_SOURCES and size <= _MOST_CHARS):
            kept.append((quote, evidence))
    return tuple(evidence for _, evidence in kept)


def _placed(library: Library, quote: Quote) -> Evidence | None:
    try:
        document = library.document(quote.passage.source)
    except Unreadable:
        return None
    start = quote.passage.start + quote.start
    if not document.text.startswith(quote.text, start) and (start := document.text.find(quote.text)) < 0:
        return None
    end = _with_what_it_introduces(document, start, start + len(quote.text))
    return Evidence(quote.passage.source, document.text[start:end], document.place(start), quote.strong)


def _with_what_it_introduces(document: Document, start: int, end: int) -> int:
    """A quote does not stop at a colon or at a heading."""
    text = document.text
    is_heading = any(start <= h.start < end <= h.start + len(h.text) + 8 for h in document.headings)
    if not (is_heading or re.search(r"[:：][*_\s]*$", text[start:end])):
        return end
    edges = [*(h.start for h in document.headings), *(first for first, _ in document.furniture)]
    limit = min([len(text), end + 3 * _MOST_INTRODUCED, *(edge for edge in edges if edge >= end)])
    ends = [last for _, last in split_sentences(text, end, limit)]
    return max((last for last in ends if last <= end + _MOST_INTRODUCED), default=ends[0] if ends else end)
