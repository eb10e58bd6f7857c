"""From a question to the few quotes that answer it."""

from collections.abc import Sequence

from msgspec import Struct

from notebound.library.document import Place
from notebound.library.library import Library
from notebound.library.sentences import split_sentences
from notebound.library.terms import analyse, stop_terms


class Evidence(Struct, frozen=True):
    source: str
    quote: str
    place: Place
    strong: bool


class Findings(Struct, frozen=True):
    evidence: tuple[Evidence, ...]
    found: bool
    searched: tuple[str, ...]


def find_evidence(library: Library, query: str, *, sources: Sequence[str] = ()) -> Findings:
    scored = []
    for passage in library.search(query, 5, sources=sources or None):
        asked = set(analyse(query, passage.language)) - stop_terms(passage.language)
        for start, end in split_sentences(passage.text):
            quote = passage.text[start:end]
            share = len(asked.intersection(analyse(quote, passage.language))) / (len(asked) or 1)
            scored.append((share, passage.source, passage.start + start, quote))
    best = sorted(scored, key=lambda row: -row[0])[:4]
    evidence = tuple(
        Evidence(source, quote, library.document(source).place(start), share == best[0][0])
        for share, source, start, quote in best
    )
    return Findings(evidence, bool(best) and best[0][0] >= 0.4, (query,))
