"""The one sentence that stands for a document in a survey."""

import re
from collections import Counter
from itertools import pairwise

from notebound.documents.library.index import Clause
from notebound.documents.library.library import Library
from notebound.documents.text.document import Document
from notebound.documents.text.languages import detect_language
from notebound.documents.text.sentences import Span, split_sentences
from notebound.documents.text.terms import analyse, stop_terms
from notebound.errors import Unreadable

_OPENING_CHARS = 12_000
_SAMPLE_CHARS = 3000
"""Any text repeats itself more the longer it is, so padding is judged on a fixed length."""
_NEIGHBOURS = 8
_DIGITS = re.compile(r"\d+")
_FULL_STOP = re.compile(r"[.!。！।][\"'”’)*]*$")
_MARKUP = re.compile(r"\W*(?:copyright|©|spdx)|\.\. |[#>|<:=+-]", re.IGNORECASE)


def key_sentence(library: Library, source: str) -> Span:
    """The offsets of the sentence that says what a document is about, or what sets it apart from padding."""
    document = library.document(source)
    language = detect_language(document.text)
    opening = document.text[:_OPENING_CHARS]
    # A quoted row brings its headers along, so the row of headers would say them twice and nothing else.
    headers = {table.headers for table in document.tables}
    spans = [span for span in split_sentences(opening) if opening[slice(*span)] not in headers]
    sentences = {span: analyse(opening[slice(*span)], language) for span in spans}
    if len(document.text) > _OPENING_CHARS and len(sentences) > 1:
        sentences.popitem()
    if not sentences:
        return next(iter(split_sentences(document.text)), (0, 0))
    neighbours = _neighbours(library, source, analyse(opening, language), language)
    if _is_padded([terms for (start, _), terms in sentences.items() if start < _SAMPLE_CHARS], neighbours):
        scores = _novelty(sentences, neighbours, stop_terms(language))
    else:
        scores = _aboutness(sentences, document, language)
    return max(sentences, key=lambda span: scores[span] * readability(opening[slice(*span)]))


def _neighbours(library: Library, source: str, terms: list[str], language: str) -> list[list[str]]:
    """The terms that open the most similar documents."""
    common = Counter(term for term in terms if term not in stop_terms(language)).most_common(30)
    similar = library.search([Clause((term,)) for term, _ in common], _NEIGHBOURS + 1, openings=True)
    openings = []
    for other in (passage.source for passage in similar if passage.source != source):
        try:
            openings.append(analyse(library.document(other).text[:_OPENING_CHARS], language))
        except Unreadable:
            continue
    return [opening for opening in openings if opening != terms]


def _is_padded(sentences: list[list[str]], neighbours: list[list[str]]) -> bool:
    """Whether most pairs of words recur, in this document or in its neighbours."""
    pairs = Counter(pair for terms in sentences for pair in pairwise(map(_without_digits, terms)))
    shared = {pair for terms in neighbours for pair in pairwise(map(_without_digits, terms))}
    repeated = sum(count for count in pairs.values() if count > 1)
    recurring = sum(count for pair, count in pairs.items() if count > 1 or pair in shared)
    return repeated > 0.65 * pairs.total() or recurring > 0.82 * pairs.total()


def _novelty(
    sentences: dict[Span, list[str]], neighbours: list[list[str]], stop: frozenset[str]
) -> dict[Span, float]:
    """How much of each sentence is said nowhere else. A new number in an old sentence is not news."""
    here = Counter(term for terms in sentences.values() for term in set(map(_without_digits, terms)))
    wordings = Counter(tuple(map(_without_digits, terms)) for terms in sentences.values())
    elsewhere = Counter(term for terms in neighbours for term in set(terms))
    spaced = [f" {' '.join(terms)} " for terms in neighbours]

    def novelty(terms: list[str]) -> float:
        telling = set(terms) - stop
        fresh = sum(1 / (here[_without_digits(term)] ** 2 * (1 + elsewhere[term])) for term in telling)
        copies = wordings[tuple(map(_without_digits, terms))]
        copies += 5 * sum(f" {' '.join(terms)} " in neighbour for neighbour in spaced)
        return fresh / (len(telling) + 4) / copies

    return {span: novelty(terms) for span, terms in sentences.items()}


def _aboutness(sentences: dict[Span, list[str]], document: Document, language: str) -> dict[Span, float]:
    """Early sentences that use the words of the title and the document's own commonest words."""
    stop = stop_terms(language)
    title = set(analyse(document.title, language)) - stop
    counts = Counter(term for terms in sentences.values() for term in set(terms) - stop)
    themes = {term for term, count in counts.most_common(10) if count > 1}

    def aboutness(start: int, terms: list[str]) -> float:
        relevance = (
            1 + len(title.intersection(terms)) / (len(title) or 1) + len(themes.intersection(terms)) / 10
        )
        return relevance / (1 + start / 400)

    return {span: aboutness(span[0], terms) for span, terms in sentences.items()}


def readability(sentence: str) -> float:
    """Near 1 for a sentence of prose; near 0 for a heading, a fragment or markup."""
    letters = sum(map(str.isalpha, sentence))
    whole = 1.0 if _FULL_STOP.search(sentence) else 0.2
    return whole * min(1, letters / 25) * (0.1 if _MARKUP.match(sentence) else 1)


def _without_digits(term: str) -> str:
    return term if term.isalpha() else _DIGITS.sub("0", term)
