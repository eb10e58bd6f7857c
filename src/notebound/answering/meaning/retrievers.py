"""The ways to find the windows that are worth a model's time: by words, meaning, label and place."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Protocol

from notebound.answering.meaning.candidates import Candidate, candidate
from notebound.answering.meaning.labels import label_asked
from notebound.answering.meaning.vectors import Progress, Vectors
from notebound.answering.meaning.windows import Window, split_windows
from notebound.answering.neural.roles import Embedder
from notebound.answering.search import Search
from notebound.documents.library import Unreadable
from notebound.documents.text.document import Document
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.passages import Passage, split_passages
from notebound.documents.text.terms import analyse

_WHOLE_SCOPE = 300_000
"""Characters, or some 100 pages. A question waits for its scope to be embedded if no more is left."""
_A_LITTLE = 80_000
"""Otherwise it waits only for this much: the documents that its words lead to."""
_PASSAGES = 60
_MOST_SCANNED = 4
_LONGEST_SCANNED = 2_000_000
"""So many documents, of so many characters each, can be gone through for one question."""
_FITTING_LABEL = 0.6


class Retriever(Protocol):
    def retrieve(self, search: Search, limit: int) -> list[Candidate]:
        """Best first."""


class ByWords:
    def retrieve(self, search: Search, limit: int) -> list[Candidate]:
        found: list[Candidate] = []
        for trail in [trail for trail in search.trails if not trail.second][:_PASSAGES]:
            passage = trail.first.passage
            with suppress(Unreadable):
                document = search.library.document(passage.source)
                if document.text.startswith(passage.text, passage.start):
                    found += (candidate(search, window) for window in split_windows(passage, document))
        return sorted(found, key=lambda each: -each.words)[:limit]


class NearTheLast:
    """ "How much of that is up front?" has few words to go by, and is answered where "that" was."""

    def retrieve(self, search: Search, limit: int) -> list[Candidate]:
        source, _ = search.neighbourhood
        found: list[Candidate] = []
        for passage, document in _passages(search, [source] if source else []):
            if search.is_near_the_last(source, passage.start, passage.end):
                found += (candidate(search, window) for window in split_windows(passage, document))
        return sorted(found, key=lambda each: -each.words)[:limit]


class ByLabel:
    """An annual report says "revenue" hundreds of times, which drowns the few rows of that name."""

    def retrieve(self, search: Search, limit: int) -> list[Candidate]:
        few = search.sources if len(search.sources) <= _MOST_SCANNED else []
        rows = [
            (fit, window)
            for passage, document in _passages(search, few)
            if any(table.start < passage.end and passage.start < table.end for table in document.tables)
            and search.matcher.match(analyse(passage.text, DEFAULT))
            for window in split_windows(passage, document)
            if window.row and (fit := label_asked(search, window.row.label)) >= _FITTING_LABEL
        ]
        rows.sort(key=lambda row: (search.lacks_year(row[1].passage.source, row[1].prose), -row[0]))
        return [candidate(search, window) for _, window in rows[:limit]]


class ByMeaning:
    def __init__(self, embedder: Embedder, progress: Progress | None) -> None:
        self._embedder = embedder
        self._progress = progress

    def retrieve(self, search: Search, limit: int) -> list[Candidate]:
        entries = search.library.entries()
        english = [source for source in search.sources if entries[source].language == DEFAULT]
        return [candidate(search, window) for window, _ in self.nearest(search, english, limit)]

    def nearest(self, search: Search, sources: Sequence[str], limit: int) -> list[tuple[Window, float]]:
        vectors = Vectors(search.library, self._embedder)
        vectors.add(_affordable(search, vectors.lacking(sources)), self._progress)
        found = vectors.nearest(search.spelt_out, sources, limit)
        return [(window, likeness) for window, likeness in found if search.is_evidence(window.passage)]


def _passages(search: Search, sources: Sequence[str]) -> Iterator[tuple[Passage, Document]]:
    entries = search.library.entries()
    for source in (each for each in sources if entries[each].length <= _LONGEST_SCANNED):
        with suppress(Unreadable):
            document = search.library.document(source)
            yield from (
                (each, document) for each in split_passages(source, document, entries[source].language)
            )


def _affordable(search: Search, lacking: list[str]) -> list[str]:
    sizes = {source: entry.length for source, entry in search.library.entries().items()}
    if sum(sizes[source] for source in lacking) <= _WHOLE_SCOPE:
        return lacking
    chosen, room, wanted = [], _A_LITTLE, set(lacking)
    for source in dict.fromkeys(trail.first.passage.source for trail in search.trails):
        if source in wanted and sizes[source] <= room:
            chosen.append(source)
            room -= sizes[source]
    return chosen
