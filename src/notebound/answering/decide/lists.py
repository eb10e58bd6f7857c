"""How far a list of cases can be trusted, and what is shown of its first or its latest."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from notebound.answering.findings import Evidence, Findings, Standing

_NEIGHBOURS = 2
_OTHER_WORDS = "A passage that speaks of it in other words may be missing."


def doubts_about_a_list(loose: int, unknown: Sequence[str], limit: int, *, is_literal: bool) -> list[str]:
    """Only a list of the very words can be sure. `limit` is the number at which it was cut, if it was."""
    doubts = [f'No document has "{word}".' for word in unknown]
    doubts += [f"The list stops at {limit:,}. Ask about a shorter period, or fewer documents."] * bool(limit)
    doubts += [f"Passages that have only some of your words, or others like them: {loose:,}."] * bool(loose)
    return doubts + [_OTHER_WORDS] * (not is_literal)


def as_an_end(
    cases: Sequence[tuple[Evidence, bool, bool]], end: Literal["first", "latest"], scope: tuple[str, ...]
) -> Findings:
    """`cases` are oldest first, each with whether the subject heads it and whether it has all its words."""
    dated = [case for case in cases if case[0].date]
    dates = list(dict.fromkeys(case[0].date for case in (reversed(dated) if end == "latest" else dated)))
    shown: list[Evidence] = []
    for date in dates[: 1 + _NEIGHBOURS]:
        of_the_day = [
            case for case in (reversed(dated) if end == "latest" else dated) if case[0].date == date
        ]
        best = [case[0] for case in sorted(of_the_day, key=lambda case: (not case[1], not case[2]))]
        standing: Standing = "earlier" if end == "latest" else "later"
        shown += [replace(best[0], standing=standing)] if shown else best[:_NEIGHBOURS]
    undated = [replace(case[0], standing="order unknown") for case in cases if not case[0].date][:1]
    return Findings((*shown, *undated), found=True, shape=end, doubts=(_OTHER_WORDS,), scope=scope)
