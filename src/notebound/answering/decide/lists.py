"""How far a list of cases, or a sum over rows, can be trusted, and what is shown of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from notebound.answering.findings import Evidence, Findings, Standing
from notebound.answering.operations import Rows, TableSum
from notebound.documents.tables.lists import RowList
from notebound.documents.tables.tallies import Tally

_NEIGHBOURS = 2
_MOST_ROWS, _FIRST_ROWS, _MOST_GROUPS = 30, 5, 60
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


@dataclass(frozen=True)
class Tallied:
    source: str
    rows: RowList
    tally: Tally
    value: str
    """Empty where no row counts."""
    unused: Sequence[str] = ()
    """The words of the question that it takes no account of."""
    named: int = 0
    """How many of the list's columns, values and names the question has."""


def as_a_tally(best: Tallied, others: Sequence[Tallied] = ()) -> Findings:
    """`others` are the lists that fit the question as well."""
    result, doubts = best.tally.whole, list(best.tally.doubts)
    if not result:
        nothing = [f"No row of {best.source} counts for this. {best.tally.subject}."] * bool(
            best.tally.subject
        )
        return Findings(doubts=(*nothing, *doubts), scope=(best.source,))
    if best.unused:
        doubts.append("This takes no account of " + " or ".join(f'"{word}"' for word in best.unused) + ".")
    if rivals := [
        f"{e.source}, {e.rows.where(0)} ({e.value})" for e in others if e.value not in ("", best.value)
    ]:
        doubts.append(f"Other lists fit too, and were not added: {'; '.join(rivals[:_FIRST_ROWS])}.")
    groups, remarks = list(best.tally.groups.items()), list(best.tally.remarks)
    if len(groups) > _MOST_GROUPS:
        remarks.append(f"These are the largest {_MOST_GROUPS} of {len(groups):,} groups.")
        groups = sorted(groups, key=lambda group: -group[1].number)[:_MOST_GROUPS]
    figures = [(name, each.working, each.value) for name, each in groups or [("", result)]]
    spans = [
        best.rows.span(row)
        for row in result.rows[: _MOST_ROWS if len(result.rows) <= _MOST_ROWS else _FIRST_ROWS]
    ]
    rows = Rows(len(result.rows), figures, remarks)
    value = best.value if len(groups) < 2 or best.value != result.value else ""
    total = TableSum(best.source, spans, result.working, best.tally.subject, value, " ".join(doubts), rows)
    evidence = tuple(Evidence.at(best.source, best.rows.document, *span) for span in spans)
    return Findings(evidence, True, not doubts, value, doubts=tuple(doubts), sum=total, scope=(best.source,))
