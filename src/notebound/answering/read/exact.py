"""Candidates that code reads from a document's structure: its own facts, and sums over a table's cells."""

from notebound.answering.candidate import Candidate
from notebound.answering.operations import operation_of
from notebound.answering.read.facts import fact_asked
from notebound.answering.understand.query import Query
from notebound.documents.library import Document, Library, Passage
from notebound.documents.text.sentences import Span
from notebound.documents.text.windows import Window

_MOST_DOCUMENTS = 8
_MOST_FOR_A_SUM = 4


def own_facts(query: Query, library: Library) -> list[Candidate]:
    """One for each document in scope that states the fact, where there are few."""
    sources = query.request.within or library.files()
    if len(sources) > _MOST_DOCUMENTS or not (read := fact_asked(query.question)):
        return []
    printed = (
        (source, document, read(document)) for source in sources for document in [library.document(source)]
    )
    return [_exact(query, source, document, *found) for source, document, found in printed if found]


def with_a_sum(query: Query, library: Library, ranked: list[Candidate]) -> list[Candidate]:
    """The sum that the question asks for comes first, unless it is in doubt and a sentence may give it."""
    if not ranked or not operation_of(query.question):
        return ranked
    from notebound.answering.read.sums import find_sum

    sources = list(dict.fromkeys([*(each.source for each in ranked), *query.request.scope.sources]))
    found = find_sum(query.question, [(each, library.document(each)) for each in sources[:_MOST_FOR_A_SUM]])
    best = ranked[0]
    is_a_part = best.window.row and best.signals["label"] < best.signals["share"]
    if found is None and is_a_part and "%" not in best.window.text:
        best.doubts.append("You asked for a sum, and this row is at most one part of it.")
    if found is None or (found.doubt and not best.window.row):
        return ranked
    candidate = _exact(query, found.source, library.document(found.source), found.rows[0], found.value)
    candidate.sum, candidate.doubts = found, [found.doubt] * bool(found.doubt)
    return [candidate]


def _exact(query: Query, source: str, document: Document, span: Span, value: str) -> Candidate:
    passage = Passage(source, *span, document.text[slice(*span)], language=query.language)
    return Candidate(Window(passage, *span), document, value=value, is_exact=True)
