"""Finds candidates by meaning, and gives those that the words found their cosine too."""

from collections.abc import Iterator, Sequence
from heapq import nlargest

from notebound.answering.candidate import Candidate, best_first
from notebound.answering.neural.meaning import Meaning
from notebound.answering.neural.roles import Embedder
from notebound.answering.retrieve.vectors import Progress, Vectors
from notebound.answering.retrieve.words import Words
from notebound.documents.library import Library, Passage
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.passages import split_passages
from notebound.documents.text.sentences import split_sentences

_WHOLE_SCOPE = 300_000
"""Characters, or some 100 pages. A question waits for its scope to be embedded if no more is left."""
_BY_WORDS = 20
_BY_MEANING = 20
_FOREIGN = 0.05
"""The part of the scope that must be in other languages before the multilingual model is worth its memory."""
_MOST_FOREIGN = 3
_CLEARLY_BETTER = 0.1


def by_meaning(
    library: Library,
    words: Words,
    found: list[Candidate],
    sources: Sequence[str],
    embedder: Embedder,
    progress: Progress | None,
) -> list[Candidate]:
    """The best of `found` and the nearest windows. Of a large scope, only the first are embedded now."""
    vectors, entries, wanted = Vectors(library, embedder), library.entries(), set(sources)
    found = [each for each in found if each.source in wanted][:_BY_WORDS]
    lacking = vectors.lacking(sources)
    if sum(entries[source].length for source in lacking) <= _WHOLE_SCOPE:
        vectors.add_whole(lacking, progress)
    else:
        vectors.add([each.window for each in found])
    cosines = vectors.cosines(words.query.spelt_out, sources)
    nearest = nlargest(_BY_MEANING, cosines, key=cosines.__getitem__)
    around = words.windows_of(_passages_at(library, nearest))
    found += words.scored([each for each in around if (each.source, each.window.start) in nearest])
    for each in found:
        each.signals["cosine"] = cosines.get((each.source, each.window.start), 0)
    return list(dict.fromkeys(found))


def across_languages(
    library: Library, words: Words, native: Candidate | None, embedder: Embedder, progress: Progress | None
) -> list[Candidate]:
    """Passages in other languages that fit the question clearly better than `native`, best first."""
    query, entries = words.query, library.entries()
    sources = query.request.within or library.files()
    foreign = [source for source in sources if entries[source].language != query.language]
    if len(foreign) <= _FOREIGN * len(sources):
        return []
    found = by_meaning(library, words, [], foreign, embedder, progress)
    found = sorted(found, key=lambda each: -each.signals["cosine"])[:_MOST_FOREIGN]
    asked = embedder.embed([query.text])[0]

    def fit(candidate: Candidate) -> float:
        text = candidate.window.prose
        return float(max(embedder.embed([text, *(text[a:b] for a, b in split_sentences(text))]) @ asked))

    least = fit(native) + _CLEARLY_BETTER if native and native.source not in foreign else 0
    for each in found:
        each.score = each.signals["foreign"] = fit(each)
    return [each for each in best_first(found) if each.score > least]


def _passages_at(library: Library, places: list[tuple[str, int]]) -> Iterator[Passage]:
    for source in dict.fromkeys(source for source, _ in places):
        starts = [start for each, start in places if each == source]
        for passage in split_passages(source, library.document(source), library.entries()[source].language):
            if any(passage.start <= start < passage.end for start in starts):
                yield passage
            if passage.end > max(starts):
                break


def embed_all(library: Library, meaning: Meaning, progress: Progress | None) -> None:
    """English documents with the embedder, and the others with the multilingual model."""
    entries = library.entries()
    for embedder, is_english in ((meaning.embedder, True), (meaning.multilingual, False)):
        sources = [
            source for source in library.files() if (entries[source].language == DEFAULT) == is_english
        ]
        if embedder and sources:
            vectors = Vectors(library, embedder)
            vectors.add_whole(vectors.lacking(sources), progress)
