"""Hands candidates to the check of a statement."""

from collections.abc import Sequence

from notebound.answering.candidate import Candidate
from notebound.answering.understand.query import Query
from notebound.documents.tables.amounts import rounds_to
from notebound.documents.text.periods import years_in
from notebound.documents.text.quantities import Quantity, quantities
from notebound.evidence.checks.claims import Quoted
from notebound.evidence.checks.support import FIGURE_WORDS
from notebound.evidence.checks.wording import content
from notebound.evidence.verdicts.values import Offer

_MOST_ROWS, _MOST_HOLDING, _DEEPEST = 12, 2, 30
_HALF = 0.5
_IN_ANY_LABEL = ("total", "net", "consolid", "chang")
_FRAMING = content("true false correct rise rose grow grew increase fall fell drop decrease decline")
"""A passage that says the opposite lacks these, and is on the matter all the same."""


def offers(query: Query, ranked: Sequence[Candidate], found: Sequence[Candidate]) -> dict[Offer, Candidate]:
    """The short list, then what no model ranks well: passages with its figures, and rows that it names."""
    figures, said = (
        content(" ".join(each.text for each in quantities(query.question))),
        content(query.question),
    )
    telling = said - figures - (FIGURE_WORDS if figures else set()) - _FRAMING or said
    weights = {term: weight for term, weight in query.terms.weights.items() if term in telling}

    def label(candidate: Candidate) -> float:
        return query.terms.part_asked(row.label, _IN_ANY_LABEL) if (row := candidate.window.row) else 0

    def offer(each: Candidate) -> Offer:
        share = sum(weight * each.held.get(term, 0) for term, weight in weights.items()) / (
            sum(weights.values()) or 1
        )
        return Offer(
            Quoted.at(each.source, each.document, each.window.start, each.window.end),
            each.window.background,
            share,
            frozenset(weights.keys() - each.held.keys()),
            label(each) if each.window.row else None,
            each.signals.get("reranker", 0),
        )

    rows = sorted((each for each in found if label(each) >= _HALF), key=lambda each: -label(each))
    stated = [each for each in quantities(query.question) if not years_in(each.text)]
    figure = max(stated, key=lambda each: sum(map(str.isdigit, each.text)), default=None)
    holding = [each for each in found[:_DEEPEST] if figure and _has(each.window.text, figure)]
    chosen = dict.fromkeys([*ranked, *holding[:_MOST_HOLDING], *rows[:_MOST_ROWS]])
    return {offer(each): each for each in chosen}


def _has(text: str, figure: Quantity) -> bool:
    """As it stands, or before it was rounded."""
    alike = (
        each for each in quantities(text) if (each.percent, each.power) == (figure.percent, figure.power)
    )
    stated = figure.values[0]
    stated = stated.normalize() if stated >= 1000 and stated % 1000 else stated
    return any(rounds_to(each.values[0], stated) for each in alike)
