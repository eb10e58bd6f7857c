"""Whether the best evidence is good enough to be called an answer."""

import math

from notebound.answering.signals.weights import Signals, weigh
from notebound.answering.trail import Trail
from notebound.documents.library.library import Library

_WHOLE_QUESTION = 0.99
_LARGE_FOLDER = 1000
_VERY_RARE = 0.8
_MUCH_MISSED = 0.3
_SHORT_QUESTION = 4
_USUAL_MARGIN = 5


def is_found(library: Library, trails: list[Trail], *, named: bool = False) -> bool:
    if trails[0].first.has_only_headers:
        return False
    says_it_all = max(trails[0].first.shares) >= _WHOLE_QUESTION
    return says_it_all or weigh("found", found_signals(library, trails, named=named)) > 0


def found_signals(library: Library, trails: list[Trail], *, named: bool = False) -> Signals:
    """`named` says that a name was taken out of the question, since it had matched these documents."""
    best = trails[0]
    question = best.first.question
    matches = {term: max(r.matches.get(term, 0) for r in best.readings) for term in question.weights}
    seen = {term for trail in trails for term in trail.first.matches}
    unknown = {term for term in question.weights if term not in seen and not library.frequency(term)}
    names = (question.weights[term] * match for term, match in matches.items() if term in question.names)
    together = max(len(s.matches | best.first.in_context) for s in best.first.sentences)
    stray = len(best.first.matches) == 1 < len(matches) and not best.first.in_context
    missed = {term: 1.0 for term in matches if not matches[term] and question.rarity(term) >= _VERY_RARE}
    # A long question has instructions and jargon that no document need share.
    stray = stray or (len(matches) <= _SHORT_QUESTION and question.share(missed) >= _MUCH_MISSED)
    elsewhere = (trail.score for trail in trails if trail.first.passage.source != best.first.passage.source)
    return {
        "bias": 1,
        "passage": weigh("passage", best.signals) / 10,
        "margin": min(1, (best.score - next(elsewhere, best.score - _USUAL_MARGIN)) / 10),
        "words": math.log(1 + sum(matches.values())),
        "together": math.log(1 + together),
        "name": 1 if named else max(names, default=0),
        "unknown": question.share(dict.fromkeys(unknown, 1.0)),
        "stray_word": stray and library.passage_count() > _LARGE_FOLDER,
        "question_size": math.sqrt(question.total),
        "folder_size": math.log(library.passage_count() + 1) / 10,
        "claim": question.is_claim,
    }
