"""Checking a session's citations against their sources as they are now."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from notebound.answering.process import PROCESS
from notebound.base.config.settings import Secrets
from notebound.documents.library import Document, Library, Unreadable
from notebound.documents.library.roots import Roots
from notebound.documents.text.words import split_words
from notebound.errors import UsageError
from notebound.evidence.quotes import QuoteNotFound, Span, locate
from notebound.evidence.values import SEEN, Citation
from notebound.gate import Gate
from notebound.notes.arrivals import Arrivals, Bearing
from notebound.notes.sources import Sources, digest, is_url
from notebound.session.masking import MASK, masked
from notebound.session.transcript import Outcome, Transcript

_NEARBY, _NEARBY_LINES = 240, 6
"""The text shown on each side of a quote. With more, the quote falls off a phone's screen."""
_RENAME_CANDIDATES = 20


class Verdict(Struct, frozen=True):
    """`source`, `place` and `page` say where the quote is now, or where it was if it is not found."""

    citation: Citation
    status: Literal["holds", "moved", "changed", "missing"]
    source: str
    place: str
    page: int | None
    detail: str = ""
    before: str = ""
    after: str = ""
    """The text on either side of the quote."""

    @property
    def stands(self) -> bool:
        return self.status in ("holds", "moved")


class QuoteChecker:
    gone: str | None = None
    """A folder of documents that is not there."""

    def __init__(self, library: Library, sources: Sources) -> None:
        self._library = library
        self._sources = sources

    def document(self, source: str) -> Document | None:
        """The source as it is now."""
        return self._sources.current(source)

    def path(self, source: str) -> Path | None:
        """The file behind a source. A page from the web and a tool's result have none."""
        with suppress(Unreadable):
            if not is_url(source) and (path := self._library.path(source)).is_file():
                return path
        return None

    def verdict(self, citation: Citation, noted: str) -> Verdict:
        """`noted` is the digest that its source had."""
        source, document = citation.source, self._sources.current(citation.source)
        was = source, citation.place, citation.page
        if citation.image and (document or self.path(source)):
            return Verdict(citation, "holds", *was, SEEN)
        if document is None and (renamed := self._renamed(citation, noted)):
            source, document = renamed
        if document is None:
            reason = "the file can no longer be read" if self.path(source) else "the source is gone"
            return Verdict(citation, "missing", *was, reason)
        edited = digest(document) != noted
        if MASK in citation.quote:
            document = masked(document, Secrets().known)
        try:
            span = locate(document, citation.quote, near=citation.line)
        except QuoteNotFound as miss:
            nearest = f'; the nearest passage is now "{" ".join(miss.nearest.split())}"'
            return Verdict(citation, "changed", *was, "the quote is gone" + (miss.nearest and nearest))
        place = document.place(span.start)
        if not _keeps(place.headers, citation.headers):
            return Verdict(
                citation, "changed", *was, f"its table's columns are now: {place.headers or 'none'}"
            )
        now = source, place.in_source(source), place.page
        if now != was:
            return Verdict(citation, "moved", *now, f"now at {source}, {place}", *_around(document, span))
        detail = "the file has changed elsewhere" if edited else ""
        if snapshot := self._sources.snapshot(source):
            detail = f"in the copy fetched at {snapshot.fetched}"
        return Verdict(citation, "holds", *now, detail, *_around(document, span))

    def _renamed(self, citation: Citation, noted: str) -> tuple[str, Document] | None:
        """Only the very same text counts: in another, the sentence may mean something else."""
        if self.gone or citation.image:
            return None
        for passage in self._library.search(citation.quote, _RENAME_CANDIDATES):
            document = self._sources.current(passage.source)
            if document and digest(document) == noted:
                return passage.source, document
        return None


class Verifier(QuoteChecker):
    """`documents` names the folders where they are no longer those that the session was given."""

    def __init__(self, transcript: Transcript, documents: Sequence[str] | None = None) -> None:
        options = transcript.state.options.updated(folder=documents)
        self.gone = next((path for path in options.documents if not Path(path).exists()), None)
        if self.gone and documents:
            raise UsageError(f"There is no folder or file {self.gone}. Check the path given as --folder.")
        attached = transcript.state.attached
        if self.gone:  # A library of the other folders alone would name their documents differently.
            attached, options = _cited_files(transcript) | attached, options.on([])
        library = PROCESS.library(options, transcript.folder)
        super().__init__(library, Sources(library, Gate(options.documents), transcript.folder))
        for name, path in attached.items():
            if Path(path).is_file():
                self._sources.attach(name, path)

    def check(self, outcome: Outcome) -> list[Verdict]:
        digests = {note.id: note.digest for note in outcome.notes.values()}
        return [self.verdict(citation, digests.get(citation.id, "")) for citation in outcome.citations]

    def news(self, outcome: Outcome) -> list[Bearing]:
        """What the documents that came or changed after the answer say on its subject."""
        if self.gone or not outcome.fingerprint or outcome.fingerprint == self._library.fingerprint():
            return []
        arrivals = Arrivals(self._library)
        quotes = (citation.quote for citation in outcome.citations)
        return arrivals.bearing(arrivals.since(outcome.indexed), outcome.question, quotes)


def _cited_files(transcript: Transcript) -> dict[str, str]:
    """Where each cited document would be, in the session's own folders."""
    roots = Roots(transcript.state.options.documents)
    paths = {c.source: roots.path(c.source) for outcome in transcript.outcomes for c in outcome.citations}
    return {name: str(path) for name, path in paths.items() if path and roots.holding(path.resolve())}


def _around(document: Document, span: Span) -> tuple[str, str]:
    text = document.text
    before = "\n".join(text[max(span.start - _NEARBY, 0) : span.start].split("\n")[-_NEARBY_LINES:])
    after = "\n".join(text[span.end : span.end + _NEARBY].split("\n")[:_NEARBY_LINES])
    if len(before) < span.start:
        before = "… " + (re.sub(r"^\S{1,30}\s", "", before) if len(before) == _NEARBY else before).lstrip()
    if len(after) < len(text) - span.end:
        after = (re.sub(r"\s\S{1,30}$", "", after) if len(after) == _NEARBY else after).rstrip() + " …"
    return before.lstrip(), after.rstrip()


def _keeps(headers: str, cited: str) -> bool:
    """Whether the cited headers' words are there in their order. A newer reader may find more of them."""
    words = iter(split_words(headers))
    return all(word in words for word in split_words(cited))
