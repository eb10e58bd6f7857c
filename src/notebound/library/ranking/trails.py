"""Ranks single passages against pairs, so a trail is followed only where one passage leaves a gap."""

from msgspec import Struct

from notebound.library.ranking.links import Leads
from notebound.library.ranking.names import Name
from notebound.library.ranking.reading import Reading
from notebound.library.ranking.relevance import passage_signals
from notebound.library.ranking.retrieval import Retrieval
from notebound.library.ranking.weights import Signals, chances, weigh

_MOST_FOLLOWED = 5
_WORTH_FOLLOWING = 0.005
_PARTNERS = 10


class Trail(Struct, frozen=True):
    """One passage, or two that answer together. `via` is the name that leads from one to the other."""

    score: float
    first: Reading
    signals: Signals
    second: Reading | None = None
    link_signals: Signals = {}
    via: Name = ()

    @property
    def readings(self) -> list[Reading]:
        return [self.first, self.second] if self.second else [self.first]


def find_trails(retrieval: Retrieval) -> list[Trail]:
    """Best first."""
    readings = retrieval.by_question()
    judged = ((reading, passage_signals(reading, readings)) for reading in readings)
    singles = _best_first([Trail(weigh("passage", signals), reading, signals) for reading, signals in judged])
    # A comparison needs two passages that the question itself leads to.
    partners = [trail.first for trail in singles[:_PARTNERS]]
    pairs = []
    for start, chance in zip(singles[:_MOST_FOLLOWED], chances([t.score for t in singles]), strict=False):
        if chance < _WORTH_FOLLOWING:
            break
        leads = Leads(start.first)
        for second in dict.fromkeys([*retrieval.by_leads(leads), *partners]):
            if second.terms != start.first.terms:
                link, via = leads.judge(second)
                pairs.append(
                    Trail(start.score + weigh("link", link), start.first, start.signals, second, link, via)
                )
    return _best_first([*singles, *pairs])


def _best_first(trails: list[Trail]) -> list[Trail]:
    return sorted(trails, key=lambda trail: -trail.score)
