"""The chance that each sentence belongs in the answer."""

import math
from collections import defaultdict

from notebound.answering.names import Name
from notebound.answering.reading import Reading, find_phrase
from notebound.answering.signals.answering import sentence_signals
from notebound.answering.signals.weights import chances, weigh
from notebound.answering.trail import Trail

_TRAILS = 30
_NEGLIGIBLE = 0.0002
_DOUBT = 1.2
"""Divides the scores. Fitted weights are surer of themselves than new questions warrant."""
_DOUBT_OF_A_CLAIM = 2.0

Spot = tuple[Reading, int]
"""A sentence, by its passage and its index there."""


def sentence_chances(*contests: list[Trail]) -> dict[Spot, float]:
    """Each side of a comparison has trails of its own, which are no rivals of the other side's."""
    best: dict[Spot, float] = {}
    for trails in contests:
        for spot, chance in _summed(trails).items():
            best[spot] = max(best.get(spot, 0), chance)
    return best


def _summed(trails: list[Trail]) -> dict[Spot, float]:
    """Over the trails that pass through each sentence."""
    total: dict[Spot, float] = defaultdict(float)
    within: dict[tuple[Reading, Reading, Name], list[float]] = {}
    doubt = _DOUBT if trails[0].first.question.leaves_a_gap else _DOUBT_OF_A_CLAIM
    for trail, chance in zip(trails[:_TRAILS], chances([t.score / doubt for t in trails]), strict=False):
        if chance < _NEGLIGIBLE:
            break
        for reading in trail.readings:
            role = (reading, trail.first, trail.via)
            if role not in within:
                within[role] = _chances_within(reading, trail)
            for index, part in enumerate(within[role]):
                total[reading, index] += chance * part
    return total


def _chances_within(reading: Reading, trail: Trail) -> list[float]:
    """Every row has its table's headers, so one that matches nothing else gives way to one that does."""
    scores = [weigh("sentence", signals) for signals in sentence_signals(reading, trail)]
    matching = [bool(s.matches) or find_phrase(trail.via, s.terms) >= 0 for s in reading.sentences]
    if reading.passage.headers and any(matching):
        scores = [score if matches else -math.inf for score, matches in zip(scores, matching, strict=True)]
    return chances([score / _DOUBT for score in scores])
