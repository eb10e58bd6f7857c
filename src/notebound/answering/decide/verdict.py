"""Yes or no, where the check of a statement is clear."""

from collections.abc import Sequence
from dataclasses import replace

from notebound.answering.candidate import Candidate
from notebound.answering.decide.doubts import NOT_JUDGED, doubts_on_a_verdict
from notebound.answering.decide.outcome import ALL, Outcome
from notebound.answering.offers import offers
from notebound.answering.understand.query import Query
from notebound.answering.understand.yes_no import as_statement, is_a_claim
from notebound.evidence.verdicts.values import Offer, Opinions, Statement
from notebound.evidence.verdicts.weigh import weigh

_ENOUGH = 0.5
"""The share of the question's words that the passage must hold."""


def with_a_verdict(
    query: Query, outcome: Outcome, ranked: list[Candidate], found: Sequence[Candidate], opinions: Opinions
) -> Outcome:
    """Documents that differ get none. Nor does a passage that fails an exact check of its subject.

    A question leaves more unsaid than a claim, so many a passage seems to bear it out. There, a verdict that
    is only a model's opinion needs an answer that is sure already, or a sentence that has every word.
    """
    said = as_statement(query.question, " ".join(each.window.prose for each in ranked))
    if not said or outcome.shape != "answer":
        return outcome
    offered = offers(query, ranked, found)
    ruling = weigh(Statement(said), list(offered), opinions)
    if ruling.is_open or ruling.offers[0].share < _ENOUGH:
        return outcome
    best = offered[ruling.offers[0]]
    if doubts_on_a_verdict(query, best) or _is_disputed(ruling.verdict, best, said, offered, opinions):
        return replace(outcome, sure=False, doubts=outcome.doubts or [NOT_JUDGED])
    is_literal = ruling.verdict == "supported" and best.signals.get("sentence", 0) >= ALL
    is_answered = best.window == outcome.leading[0].window and (outcome.sure or is_literal)
    if ruling.is_plain and not (is_answered or is_a_claim(query.question)):
        return outcome
    best.value, best.span, best.sum = "", None, None
    reason = ruling.reason.replace("The draft says", "You said")
    verdict = "Yes." if ruling.verdict == "supported" else "No."
    return Outcome([best], True, True, verdict=verdict if ruling.is_plain else f"{verdict} {reason}")


def _is_disputed(
    verdict: str, best: Candidate, said: str, offered: dict[Offer, Candidate], opinions: Opinions
) -> bool:
    """Whether another document, which the question may as well mean, gives the other answer."""
    others = [
        offer for offer, each in offered.items() if each.source != best.source and offer.share >= _ENOUGH
    ]
    other = weigh(Statement(said), others[:1], opinions)
    return not other.is_open and other.verdict != verdict
