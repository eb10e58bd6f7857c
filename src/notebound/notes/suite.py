"""Which checks an answer gets, and which of their doubts go back to the model."""

from collections.abc import Sequence
from dataclasses import dataclass

from notebound.documents.tables.amounts import rounds_to
from notebound.documents.text.quantities import quantities
from notebound.evidence.checks.claims import Check, Grounds, Quoted
from notebound.evidence.checks.figures import NOT_QUOTED, Figures
from notebound.evidence.checks.judgements import Judgements
from notebound.evidence.checks.parties import Parties
from notebound.evidence.checks.qualifiers import Qualifiers
from notebound.evidence.checks.quotations import NOT_A_QUOTE, Quotations
from notebound.evidence.checks.references import NOT_A_PLACE, NOT_A_SOURCE, References, Uncited
from notebound.evidence.checks.sentences import claims_of
from notebound.evidence.checks.support import Entailment, Support
from notebound.evidence.checks.wording import is_a_gap
from notebound.evidence.citations import voice_of
from notebound.evidence.pieces import Pieces
from notebound.evidence.values import SEEN, Sum, Unverified
from notebound.notes.sources import Sources
from notebound.session.state import State

_NO_JUDGE = (
    "Not sure: it is in a model's own words, and nothing judged them. "
    "For that, run `notebound setup` and leave --meaning on, or name a --judge."
)
_UNJUDGED = "Not sure: some of its claims could not be judged."
_OWN = "Not sure: some sentences are the model's own judgement, and no quote proves them."


@dataclass(frozen=True)
class Results:
    doubts: list[Unverified]
    sums: list[Sum]
    """Those that figures rest on."""
    names: list[str]
    """Of the checks that ran."""
    unchecked: list[str]
    """Why the answer is not sure even with no doubts, in sentences for the reader."""


async def run_checks(
    text: str,
    pieces: Pieces,
    state: State,
    sources: Sources,
    *,
    found: bool,
    writes_prose: bool,
    entailment: Entailment | None,
    own: Sequence[Check],
) -> Results:
    quotes = tuple(Quoted(citation, sources.current) for citation in pieces.citations)
    grounds = Grounds(
        text, quotes, "\n".join(state.turn.said), tuple(state.calculated), tuple(state.turn.looked.row_sums)
    )
    claims, figures = list(claims_of(pieces.said, grounds)), Figures()
    support = Support(entailment, figures)
    checks: list[Check] = [References(sourced=state.researching)]
    if found and quotes and state.researching:  # Otherwise there is nothing to hold a claim to.
        checks += [Quotations(), figures, Parties(), Qualifiers(), Uncited()]
        checks += [Judgements()] * any(voice_of(claim.text) for claim in claims)
        checks += [support]
    checks += own
    if not writes_prose:
        claims, checks = [claim for claim in claims if claim.cites], [figures]
    doubts = [doubt for check in checks for doubt in await check.doubts(claims)]
    unchecked = [_UNJUDGED if entailment else _NO_JUDGE] * bool(support.unjudged)
    unchecked += [_OWN] * any(claim.voice and not is_a_gap(claim.words) for claim in claims)
    return Results(doubts, figures.sums, [check.name for check in checks if check.name], unchecked)


def goes_back(doubt: Unverified, state: State) -> bool:
    """What is surely wrong goes back twice, and what may be right once. The rest is only marked."""
    if doubt.reason == NOT_A_SOURCE:
        return state.researching
    if doubt.reason == SEEN or (doubt.reason == NOT_QUOTED and state.options.code):
        return False  # A chart has no words to quote, and code does compute.
    return not state.turn.reminded["repair"] or doubt.reason in (NOT_A_PLACE, NOT_A_QUOTE)


def is_a_result(value: str, sums: Sequence[Sum]) -> bool:
    figures, results = quantities(value), (result for one in sums for result in quantities(one.value))
    return len(figures) == 1 and any(rounds_to(result.values[0], figures[0].values[0]) for result in results)
