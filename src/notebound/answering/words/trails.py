"""Ranks single passages against pairs, so a trail is followed only where one passage leaves a gap."""

from notebound.answering.cues import find_cues
from notebound.answering.reading import Reading, find_phrase
from notebound.answering.signals.links import Leads
from notebound.answering.signals.naming import named
from notebound.answering.signals.relevance import passage_signals
from notebound.answering.signals.weights import chances, weigh
from notebound.answering.trail import Trail
from notebound.answering.words.retrieval import Retrieval

_MOST_FOLLOWED = 5
_WORTH_FOLLOWING = 0.005
_PARTNERS = 10
_CLEARLY_NAMED = 0.5
_WORDS_BETWEEN_SIDES = 6


def find_trails(retrieval: Retrieval) -> list[Trail]:
    """Best first."""
    readings = retrieval.by_question()
    readings = [reading for reading in readings if not reading.has_only_headers] or readings
    judged = ((reading, passage_signals(reading, readings)) for reading in readings)
    singles = _best_first([Trail(weigh("passage", signals), reading, signals) for reading, signals in judged])
    if not singles or not singles[0].first.question.leaves_a_gap:
        return singles
    # A comparison needs two passages that the question itself leads to.
    partners = [trail.first for trail in singles[:_PARTNERS]]
    likely = zip(singles[:_MOST_FOLLOWED], chances([trail.score for trail in singles]), strict=False)
    followed = {trail.first for trail, chance in likely if chance >= _WORTH_FOLLOWING} | {*compared(singles)}
    pairs = []
    for start in (trail for trail in singles if trail.first in followed):
        leads = Leads(start.first)
        for second in dict.fromkeys([*retrieval.by_leads(leads), *partners]):
            if second.terms != start.first.terms:
                link, via = leads.judge(second)
                pairs.append(
                    Trail(start.score + weigh("link", link), start.first, start.signals, second, link, via)
                )
    return _best_first([*singles, *pairs])


def compared(trails: list[Trail]) -> list[Reading]:
    """The two sides of "A or B?", where both are titles and one of them leads the trails."""
    if not trails:
        return []
    question, best = trails[0].first.question, trails[0].first
    if named(best.title, question) < _CLEARLY_NAMED:
        return []
    for other in (trail.first for trail in trails if named(trail.first.title, question) >= _CLEARLY_NAMED):
        left, right = sorted((best, other), key=lambda side: find_phrase(side.title, question.terms))
        start = find_phrase(left.title, question.terms) + len(left.title)
        between = question.terms[start : find_phrase(right.title, question.terms)]
        if len(between) <= _WORDS_BETWEEN_SIDES and find_cues(between, question.language, "joining"):
            return [left, right]
    return []


def _best_first(trails: list[Trail]) -> list[Trail]:
    return sorted(trails, key=lambda trail: -trail.score)
