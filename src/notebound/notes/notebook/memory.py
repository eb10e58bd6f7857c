"""Searching the notebook and what earlier sessions cited. A quote is offered only if it is still there."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from os.path import commonprefix
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from notebound.base.config.options import Options
from notebound.documents.library import Library
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.relevance import Query, share
from notebound.documents.text.terms import analyse
from notebound.documents.text.words import split_words
from notebound.evidence.quotes import QuoteNotFound, locate
from notebound.notes.arrivals import Arrivals
from notebound.notes.notebook.earlier import EarlierSessions
from notebound.notes.notebook.entries import ASSISTANTS, BLOCK, Entry, entry_of
from notebound.notes.notebook.file import NotebookFile, notebook_path
from notebound.notes.sources import Sources

NOTEBOOK = "notebook"
"""The source that a model gives to cite a line of the person's own."""
_CANDIDATES = 40
_NEWER = 3
_LOOSELY, _CLOSELY = 0.3, 0.6
"""Shares of a query's words."""


class Remembered(Struct, frozen=True, omit_defaults=True):
    kind: Literal["own", "kept", "cited"]
    words: str
    """The person's own line, or a quote."""
    source: str = NOTEBOOK
    line: int = 0
    date: str = ""
    question: str = ""
    """That it was quoted for. An earlier session's is not shown, since its words would outlive it."""
    sure: bool = True
    seen: str = ""
    """When the documents were looked over for that question."""
    newer: tuple[str, ...] = ()
    """The documents that came or changed since, and bear on it."""

    def __str__(self) -> str:
        if self.kind == "own":
            if self.words.startswith(ASSISTANTS):
                return self.words
            return f'(the user\'s own line; source "{NOTEBOOK}") {self.words}'
        why = f' for "{self.question}"' if self.kind == "kept" and self.question else ""
        why += "; not sure" * (not self.sure)
        why += f"; may be overturned by {', '.join(self.newer)}" * bool(self.newer)
        how = "kept" if self.kind == "kept" else "cited earlier"
        return (
            f'({how}{f" on {self.date}" * bool(self.date)}{why}; not noted yet) {self.source}: "{self.words}"'
        )


class Memory:
    def __init__(self, options: Options, library: Library, sources: Sources, session: Path | None) -> None:
        path = notebook_path(options)
        self._file = NotebookFile(path) if path else None
        self._earlier = EarlierSessions(options, library, session) if path and options.documents else None
        self._library = library
        self._sources = sources

    def find(self, words: str, most: int, *, closely: bool = False) -> list[Remembered]:
        """Best first or, with no words, all in their order.

        A long task has many subjects, so two of its words are enough, unless it is to fit `closely`.
        """
        if self._file is None:
            return []
        language = self._language()
        query = Query(words, language)
        if words.strip() and not query.terms:
            return []
        found = [one for entry in self._entries(words, query, language) for one in _remembered(entry)]
        found += self._cited(query, most)
        found = _fitting(found, query, closely) if query.terms else found
        distinct: dict[tuple[str, str], Remembered] = {}
        for one in found:
            distinct.setdefault((one.source, one.words), one)
        return self._with_newer(list(islice(filter(None, map(self._located, distinct.values())), most)))

    def own_lines(self, words: str) -> list[str]:
        """The person's lines that may share words with these."""
        language = self._language()
        entries = self._entries(words, Query(words, language), language) if self._file else ()
        return [one.words for one in entries if one.kind == "text" and not one.words.startswith(ASSISTANTS)]

    def own_line(self, quote: str) -> str | None:
        """The person's whole line that holds these words."""
        words = " ".join(quote.casefold().split()).strip("\"“”'.… ")
        text = self._file.read() if self._file and words else ""
        own = (entry_of(block[0]) for block in BLOCK.finditer(text) if "<!-- notebound" not in block[0])
        lines = (one.words for one in own if one.kind == "text" and not one.words.startswith(ASSISTANTS))
        return next((line for line in lines if words in line.casefold()), None)

    def _language(self) -> str:
        return self._library.languages()[0] if self._earlier else DEFAULT

    def _entries(self, words: str, query: Query, language: str) -> Iterator[Entry]:
        """The likeliest. Stemming them all would take longer than a question, so stems are sought as text."""
        assert self._file
        blocks = [block[0] for block in BLOCK.finditer(self._file.read())]
        if query.terms and len(blocks) > _CANDIDATES:
            stems = {word: "".join(analyse(word, language)[:1]) for word in split_words(words)}
            needles = {commonprefix([word, stem]) for word, stem in stems.items() if stem in query.terms}  # noqa: RUF071
            blocks = [
                blocks[at] for at in _holding(needles | set(words.lower().split()) - stems.keys(), blocks)
            ]
        return (entry for entry in map(entry_of, blocks) if not entry.superseded)

    def _cited(self, query: Query, most: int) -> Iterator[Remembered]:
        for time, answer in self._earlier.answers(query.terms, most) if self._earlier else ():
            asked = time[:10], answer.question, answer.sure, time
            for one in answer.citations:
                yield Remembered("cited", " ".join(one.quote.split()), one.source, one.line, *asked)

    def _with_newer(self, found: list[Remembered]) -> list[Remembered]:
        arrivals = Arrivals(self._library)

        @cache
        def newer(question: str, seen: str) -> tuple[str, ...]:
            quotes = [one.words for one in found if (one.question, one.seen) == (question, seen)]
            return tuple(
                one.source for one in arrivals.bearing(arrivals.since(seen), question, quotes)[:_NEWER]
            )

        return [replace(one, newer=newer(one.question, one.seen)) if one.seen else one for one in found]

    def _located(self, one: Remembered) -> Remembered | None:
        """What this session leaves out of its documents, it does not remember either."""
        if one.kind == "own":
            return one
        if document := self._sources.current(one.source):
            with suppress(QuoteNotFound):
                return replace(one, line=document.place(locate(document, one.words, one.line).start).line)
        return None


def _fitting(found: list[Remembered], query: Query, closely: bool) -> list[Remembered]:
    held = [query.held_by(f"{one.question} {one.source * bool(one.line)} {one.words}") for one in found]
    weights = query.weights(held)
    shares = [share(terms, weights) for terms in held]
    best = max(shares, default=0)
    fitting = (
        at
        for at, part in enumerate(shares)
        if (part >= _CLOSELY if closely else part >= _LOOSELY or len(held[at]) > 1)
        if 2 * part >= best
    )
    return [found[at] for at in sorted(fitting, key=lambda at: -shares[at])]


def _remembered(entry: Entry) -> Iterator[Remembered]:
    if entry.kind == "text" and any(map(str.isalnum, entry.words)):
        yield Remembered("own", entry.words)
    for quote in entry.quotes:
        asked = entry.date, entry.question, entry.sure or entry.kind == "passage", entry.basis.seen
        yield Remembered("kept", quote.words, quote.source, quote.line, *asked)


def _holding(needles: set[str], blocks: list[str]) -> list[int]:
    """The blocks with most of the needles, where a rare one counts for more. Of equals, the latest."""
    lowered = [block.lower() for block in blocks]
    scores: dict[int, float] = {}
    for needle in needles:
        holders = [at for at, block in enumerate(lowered) if needle in block]
        for at in holders:
            scores[at] = scores.get(at, 0) + len(holders) ** -0.3
    return sorted(heapq.nlargest(_CANDIDATES, scores, key=lambda at: (scores[at], at)))
