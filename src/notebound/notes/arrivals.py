"""Which documents came or changed after an answer was given, and whether they bear on it."""

import math
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import cache, cached_property

from msgspec import Struct

from notebound.documents.library import Library, records
from notebound.documents.text.passages import Passage
from notebound.documents.text.relevance import Query, share
from notebound.documents.text.sentences import split_sentences
from notebound.documents.text.terms import analyse

_OF_THE_QUESTION, _OF_A_QUOTE = 0.3, 0.5
"""How much of either a passage must hold to bear on an answer. A needless look costs less than a miss."""
_CLOSE = 0.7
_PASSAGES = 20
_QUOTES = 20


class Bearing(Struct, frozen=True):
    """A new document's sentence on the subject of an answer."""

    source: str
    sentence: str
    is_close: bool
    """Its passage holds nearly all of the question, or of a quote."""


class _Ledger(Struct, frozen=True):
    fingerprint: str
    first_seen: dict[str, int]
    """In milliseconds, by the digest of a document's text."""


def note_arrivals(library: Library) -> dict[str, int]:
    """When each text was first seen. A file's own times serve only where the cache has no record at all."""
    path = library.cache_folder / "arrivals"
    known = records.load(path, _Ledger)
    if known and known.fingerprint == library.fingerprint():
        return known.first_seen
    now, first_seen = time.time_ns() // 10**6, {}
    for entry in library.entries().values():
        by_its_file = min(max(entry.stamp[:2]) // 10**6, now)
        first_seen[entry.digest] = known.first_seen.get(entry.digest, now) if known else by_its_file
    with suppress(OSError):
        records.save(path, _Ledger(library.fingerprint(), first_seen))
    return first_seen


class Arrivals:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._rarity = cache(self._rarity_of)
        self._terms = cache(lambda text, language: frozenset(analyse(text, language)))
        self._sentences = cache(lambda text: [" ".join(text[a:b].split()) for a, b in split_sentences(text)])

    def since(self, moment: str) -> list[str]:
        """The documents whose present text was not there at that time. With no time, all."""
        after = 0
        with suppress(ValueError):
            after = round(datetime.fromisoformat(moment).timestamp() * 1000)
        sources = []
        for seen, source in self._latest_first:
            if seen <= after:
                break
            sources.append(source)
        return sources

    def bearing(self, sources: list[str], question: str, quotes: Iterable[str]) -> list[Bearing]:
        """At most one for each of these documents. The quotes themselves, standing there, are no news."""
        quoted = [" ".join(quote.split()) for quote in quotes if quote]
        found: dict[str, tuple[float, Bearing]] = {}
        wanted = [(question, _OF_THE_QUESTION), *((quote, _OF_A_QUOTE) for quote in quoted[:_QUOTES])]
        for words, enough in wanted if sources else ():
            for passage in self._library.search(words, _PASSAGES, sources=sources):
                held, sentence = self._held(words, passage, quoted)
                if held >= enough and held > found.get(passage.source, (0,))[0]:
                    found[passage.source] = held, Bearing(passage.source, sentence, held >= _CLOSE)
        return [bearing for _, bearing in sorted(found.values(), key=lambda pair: -pair[0])]

    @cached_property
    def _latest_first(self) -> list[tuple[int, str]]:
        seen = note_arrivals(self._library)
        return sorted(((seen[key], source) for source, key in self._library.digests().items()), reverse=True)

    def _held(self, words: str, passage: Passage, quoted: list[str]) -> tuple[float, str]:
        """The share of the words that the passage holds, where rare ones count for more, and where most."""
        wanted = Query(words, passage.language).terms
        rarity = {term: self._rarity(term) for term in wanted}
        new = [one for one in self._sentences(passage.text) if not any(q in one or one in q for q in quoted)]
        around = " ".join([passage.title, *passage.headings, passage.headers])
        held = {text: wanted & self._terms(text, passage.language) for text in (*new, around)}
        best = max(new, key=lambda sentence: share(held[sentence], rarity), default="")
        if not held.get(best) or not best:
            return 0, ""
        return share(frozenset().union(*held.values()), rarity) / sum(rarity.values()), best

    def _rarity_of(self, term: str) -> float:
        return math.log(1 + (self._library.passage_count() + 10) / (self._library.frequency(term) + 1))
