"""Chooses the few sentences to show, and their order."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from notebound.answering.cues import find_cues
from notebound.answering.evidence import Quote
from notebound.answering.reading import Reading, find_phrase
from notebound.answering.trail import Trail
from notebound.answering.words.likelihood import Spot, sentence_chances
from notebound.answering.words.trails import compared
from notebound.documents.text.sentences import is_row

_MOST_CHARS = 1900
_MOST_QUOTES = 8
_MOST_SOURCES = 5
_LONGEST_WITH_ANTECEDENT = 600
_COVERS = 0.75
_SETTLES = 0.98
_SETTLES_IF_IT_COVERS = 0.9
_WEAKER_CHARS_IF_IT_COVERS = 350
_WORTH_SHOWING = 0.005
_WORTH_SHOWING_IF_LONG = 0.05
_LONG = 400
_CLOSE_RIVAL = 0.33
_LONGEST_JOINED = 380
_ALIKE = 0.85
_BREADTH = 20
"""A claim or keywords call for several sources more than for one exact sentence."""


def select_quotes(trails: list[Trail]) -> list[Quote]:
    """The strong quotes, a chain in its order, and then the weaker ones."""
    quotes: list[Quote] = []
    shown: list[Spot] = []
    sides = [[trail for trail in trails if trail.first.title == side.title] for side in compared(trails)]
    chance = sentence_chances(trails, *sides)
    for spot, strong in _ranked(trails, sides, chance):
        reading, index = spot
        if spot in shown or (not strong and any(_says_the_same(spot, other) for other in shown)):
            continue
        first = last = index
        if (reading, index - 1) not in shown and _needs_antecedent(spot, strong):
            first -= 1
        elif not quotes and not trails[0].second and not sides:
            first, last = _with_close_rival(spot, chance)
        start, end = reading.sentences[first].statement.start, reading.sentences[last].statement.end
        extended = [*quotes, Quote(reading.passage, start, end, strong)]
        if not quotes or _is_short(extended):
            quotes = extended
            shown += {(reading, first), (reading, last)}
    return quotes


def _ranked(
    trails: list[Trail], sides: list[list[Trail]], chance: dict[Spot, float]
) -> Iterator[tuple[Spot, bool]]:
    ranked = sorted(chance, key=lambda spot: -chance[spot])
    if sides:
        chain = [
            spot
            for side in sides
            for spot in _chain(side[0], ranked, side[0].link_signals.get("gain", 0) > 0)
        ]
    else:
        chain = _chain(trails[0], ranked, True) if trails[0].second else ranked[:1]
    yield from ((spot, True) for spot in chain)
    reading, index = chain[0]
    alone, is_asked = len(chain) == 1, reading.question.is_asked
    covers = is_asked and reading.shares[index] >= _COVERS
    if alone and chance[chain[0]] >= (_SETTLES_IF_IT_COVERS if covers else _SETTLES):
        return
    worth = _worth(ranked, chance, 1 if is_asked else _BREADTH)
    weaker = sorted((spot for spot in worth if spot not in chain), key=lambda spot: -worth[spot])
    if alone and is_asked:
        weaker = [(r, i) for r, i in weaker if r is reading or r.sentences[i].statement.whole]
        lengths = accumulate((len(r.sentences[i].text) for r, i in weaker), initial=0)
        weaker = (
            weaker[: sum(length < _WEAKER_CHARS_IF_IT_COVERS for length in lengths)] if covers else weaker
        )
    yield from ((spot, False) for spot in weaker)


def _chain(trail: Trail, ranked: list[Spot], whole: bool) -> list[Spot]:
    """The best sentence of each passage. The first must show the name that leads to the second."""
    spots = [spot for spot in ranked if spot[0] is trail.first]
    if not (whole and trail.second):
        return spots[:1]
    links = [spot for spot in spots if find_phrase(trail.via, trail.first.sentences[spot[1]].terms) >= 0]
    return [(links or spots)[0], next(spot for spot in ranked if spot[0] is trail.second)]


def _worth(ranked: list[Spot], chance: dict[Spot, float], breadth: int) -> dict[Spot, float]:
    """The best sentence of a passage or a source stands for all of it, and opens more to the reader."""
    worth = {spot: chance[spot] for spot in ranked}
    by_passage: dict[Reading, list[Spot]] = defaultdict(list)
    by_source: dict[str, list[Spot]] = defaultdict(list)
    for spot in ranked:
        by_passage[spot[0]].append(spot)
        by_source[spot[0].passage.source].append(spot)
    for groups, weight in ((by_passage.values(), 1), (by_source.values(), breadth)):
        for spots in groups:
            worth[spots[0]] += weight * sum(chance[spot] for spot in spots)
    return {
        (reading, index): value
        for (reading, index), value in worth.items()
        if value >= (_WORTH_SHOWING_IF_LONG if len(reading.sentences[index].text) > _LONG else _WORTH_SHOWING)
    }


def _is_short(quotes: list[Quote]) -> bool:
    return (
        len(quotes) <= _MOST_QUOTES
        and len({quote.passage.source for quote in quotes}) <= _MOST_SOURCES
        and sum(quote.end - quote.start for quote in quotes) <= _MOST_CHARS
    )


def _with_close_rival(spot: Spot, chance: dict[Spot, float]) -> tuple[int, int]:
    """Two neighbours in one paragraph that are about as likely read better as one quote."""
    reading, index = spot
    rival = max(index - 1, index + 1, key=lambda other: chance.get((reading, other), 0))
    if not reading.question.is_asked or chance.get((reading, rival), 0) < _CLOSE_RIVAL * chance[spot]:
        return index, index
    first, last = sorted((index, rival))
    one, other = reading.sentences[first].statement, reading.sentences[last].statement
    gap = reading.passage.text[one.end : other.start]
    runs_on = one.whole and other.whole and not gap.strip() and gap.count("\n") < 2
    is_prose = not any(is_row(reading.sentences[each].text) for each in (first, last))
    return (
        (first, last) if runs_on and is_prose and other.end - one.start <= _LONGEST_JOINED else (index, index)
    )


def _needs_antecedent(spot: Spot, strong: bool) -> bool:
    reading, index = spot
    sentence = reading.sentences[index]
    if index == 0 or sentence.statement.opens:
        return False
    length = sentence.statement.end - reading.sentences[index - 1].statement.start
    pronouns = find_cues(sentence.terms[:3], reading.passage.language, "pronouns")
    return length <= (_LONGEST_WITH_ANTECEDENT if strong else _LONG) and any(
        cue.start == 0 for cue in pronouns
    )


def _says_the_same(one: Spot, other: Spot) -> bool:
    """A changed figure or an added "not" is a disagreement, which the reader should see."""
    a, b = (set(reading.sentences[index].terms) for reading, index in (one, other))
    changed = sorted(a ^ b)
    if any(term[0].isdigit() for term in changed) or find_cues(changed, one[0].passage.language, "negations"):
        return False
    return len(a & b) >= _ALIKE * len(a | b)
