"""Ranks candidates with the models: the reranker makes a short list for the referee and the reader."""

from collections.abc import Sequence

from notebound.answering.meaning.candidates import Candidate, as_question, reworded
from notebound.answering.meaning.labels import label_asked
from notebound.answering.meaning.retrievers import ByLabel, ByMeaning, ByWords, NearTheLast, Retriever
from notebound.answering.meaning.vectors import Progress
from notebound.answering.neural.meaning import Meaning
from notebound.answering.neural.roles import Span
from notebound.answering.request.wanted import gives, only_allows, without_clause_numbers
from notebound.answering.search import Search
from notebound.answering.signals.weights import Signals, weigh
from notebound.documents.text.languages import DEFAULT

_BY_WORDS = 24
_BY_MEANING = 10
_BY_LABEL = 5
_BY_PLACE = 6
_SHORT_LIST = 8
_CLOSE = 2.5
_NO_ANSWER = -20.0
_CLEAR_ANSWER = 8.0
"""The reader's odds are held between these. Beyond them they tell nothing more."""


def rank(search: Search, meaning: Meaning, progress: Progress | None = None) -> list[Candidate]:
    """The short list, best first."""
    retrievers: list[tuple[Retriever, int]] = [
        (ByWords(), _BY_WORDS),
        (ByMeaning(meaning.embedder, progress), _BY_MEANING),
        (ByLabel(), _BY_LABEL),
        (NearTheLast(), _BY_PLACE),
    ]
    found = (each for retriever, limit in retrievers for each in retriever.retrieve(search, limit))
    unique = {
        (c.window.passage.source, c.window.start): c for c in found if c.window.passage.language == DEFAULT
    }
    return _read(search, meaning, rerank(search, meaning, list(unique.values()))[:_SHORT_LIST])


def rerank(search: Search, meaning: Meaning, candidates: Sequence[Candidate]) -> list[Candidate]:
    pairs = [(reworded(search, c.window), c.window.background + c.window.prose) for c in candidates]
    best_words = max((each.words for each in candidates), default=0)
    for each, pair, odds in zip(candidates, pairs, meaning.reranker.rerank(pairs), strict=True):
        each.signals = {
            "reranker": odds / 5,
            "words": (each.words - best_words) / 10,
            "reworded": pair[0] != as_question(search.request.topic),
            **_fit(search, each),
        }
        # Until the referee and the reader have spoken, the reranker speaks for them.
        each.score = weigh("window", each.signals | {"referee": odds / 5, "reader": odds / 10})
    return sorted(candidates, key=lambda each: -each.score)


def _read(search: Search, meaning: Meaning, candidates: list[Candidate]) -> list[Candidate]:
    cases = [(reworded(search, c.window), c.window.background, c.window.prose) for c in candidates]
    second = meaning.referee.rerank([(question, above + text) for question, above, text in cases])
    for each, spans, referee in zip(candidates, meaning.reader.read(cases), second, strict=True):
        prose = each.window.prose if each.window.row else without_clause_numbers(each.window.prose)
        worded = (span for span in spans if prose[span.start : span.end].strip())
        fitting = (s for s in worded if gives(prose[s.start : s.end], search.wanted, search.question))
        stated = (span for span in fitting if not only_allows(prose[: span.end], search.question))
        span = next(stated, Span(0, 0, _NO_ANSWER))
        each.answer = span.start, span.end
        each.is_contested = any(_contests(other, span, prose) for other in stated)
        # The reader has learnt to pick out words, and none answer a question of yes or no.
        odds = 0 if search.wanted == "verdict" else min(max(span.odds, _NO_ANSWER), _CLEAR_ANSWER)
        each.signals |= {"reader": odds / 10, "referee": referee / 2}
        if search.wanted not in ("verdict", "") and not span.end:
            each.signals["no_value"] = True
        each.score = weigh("window", each.signals)
    return sorted(candidates, key=lambda each: -each.score)


def _contests(other: Span, best: Span, prose: str) -> bool:
    is_apart = other.end <= best.start or best.end <= other.start
    differs = prose[other.start : other.end].strip() not in prose[best.start : best.end]
    return is_apart and differs and best.odds - other.odds < _CLOSE


def _fit(search: Search, candidate: Candidate) -> Signals:
    """What code can tell and the models overlook."""
    window, question = candidate.window, search.question
    told = window.background + window.prose
    return {
        "no_value": not gives(window.text, search.wanted, question),
        "other_year": search.lacks_year(window.passage.source, f"{told} {window.passage.headers}"),
        "not_new": search.lacks_new(told),
        "near_last": search.is_near_the_last(window.passage.source, window.start, window.end),
        "label": label_asked(search, window.row.label) if window.row else 0,
        "bibliography": candidate.is_bibliography,
    }
