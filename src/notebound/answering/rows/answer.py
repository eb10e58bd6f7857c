"""Finds the list that a question is about, and works the answer out from its rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from notebound.answering.decide.lists import Tallied, as_a_tally
from notebound.answering.findings import Findings
from notebound.answering.rows.asked import Asked, asked_of, has_a_cue
from notebound.answering.understand.request import understand
from notebound.documents.dating.period import Period
from notebound.documents.library import Library
from notebound.documents.tables.lists import RowList, lists_in
from notebound.documents.tables.tallies import Tally, tally
from notebound.documents.text.periods import years_in
from notebound.errors import ToolFailure

FEWEST_ROWS = 3
"""With its header."""
_MOST_DOCUMENTS = 6
_MOST_WORDS = 30
_A_LIMIT = re.compile(r"(?i)\b(?:max|min)(?:imum)?\b")
""" "The minimum age" is more often a rule than the smallest of a list."""


def from_rows_or(
    otherwise: Callable[[], Findings],
    library: Library,
    asked: Sequence[str],
    among: Sequence[str],
    period: Period,
) -> Findings:
    """`asked` ends with the question. A result that leaves words of it out yields to any other document's."""
    entries = library.entries()
    tabular = [source for source in among or library.files() if entries[source].rows >= FEWEST_ROWS]
    if not tabular or len(asked[-1].split()) > _MOST_WORDS or not any(map(has_a_cue, asked[-3:])):
        return otherwise()
    request = understand(library, asked[-1], asked[:-1], among)
    named = [source for source in request.scope.sources if source in tabular]
    text = request.topic if named and not request.carried and request.scope.pointers else request.text
    sources = library.dated(period, named or tabular) if has_a_cue(text) else []
    if len(sources) > _MOST_DOCUMENTS:
        hits = library.search(text, 10 * _MOST_DOCUMENTS, sources=sources)
        sources = list(dict.fromkeys(hit.source for hit in hits if hit.headers))[:_MOST_DOCUMENTS]
    is_all = bool(named) or len(tabular) == len(among or library.files())
    found = [each for source in sources for each in _tallies(library, source, text, period, is_all)]
    if not found:
        return otherwise()
    best, *others = sorted(found, key=lambda each: (len(each.unused), -each.named, not each.value))
    rivals = [each for each in others if (len(each.unused), each.named) == (len(best.unused), best.named)]
    findings = as_a_tally(best, rivals)
    if not best.unused and (best.value or is_all):
        return findings
    other = otherwise()
    is_of_the_list = (
        other.found and other.evidence[0].source == best.source and other.evidence[0].place.headers
    )
    is_a_part = not best.unused or (findings.found and not (other.sure and other.sum))
    return findings if is_a_part and (is_of_the_list or not other.found) else other


def _tallies(library: Library, source: str, text: str, period: Period, is_all: bool) -> Iterator[Tallied]:
    document = library.document(source)
    for rows in lists_in(document):
        # A report's table of years is no list: its rows are seldom alike, and `read/sums.py` knows it.
        if len(rows) < FEWEST_ROWS - 1 or (not rows.is_sheet and _is_of_years(rows)):
            continue
        place = document.place(rows.tables[0].start)
        name = f"{source} {place.part * rows.is_sheet} {rows.tables[0].caption} {place.heading}"
        asked = asked_of(text, rows, name)
        if not asked or not (asked.named or (is_all and not asked.unused)):
            continue
        if _A_LIMIT.search(text) and not (asked.question.conditions or (is_all and rows.is_sheet)):
            continue
        if period and rows.dated:
            dated = rows.dated[0] if asked.question.dated is None else asked.question.dated
            asked.question = replace(asked.question, period=asked.question.period & period, dated=dated)
        try:
            result = tally(rows, asked.question)
        except ToolFailure as fault:
            result = Tally(
                "", None, {}, [], [str(fault).partition(" Give decimal")[0].partition(" Say which")[0]]
            )
        if _is_meant(rows, asked, result):
            yield _tallied(source, rows, asked, result)


def _is_of_years(rows: RowList) -> bool:
    return any(map(years_in, rows.columns)) or any(
        cell.isdigit() and years_in(cell) for cell in rows.cells(0)
    )


def _is_meant(rows: RowList, asked: Asked, result: Tally) -> bool:
    """A table among prose is taken only for a question that it wholly settles, and whose total it lacks."""
    question = asked.question
    if rows.is_sheet:
        return not asked.unused or (bool(question.conditions) and not any(w.istitle() for w in asked.unused))
    is_stated = rows.totals and not question.conditions and question.operation == "total"
    is_of_one = (
        result.whole and len(result.whole.rows) == 1 and question.operation in ("total", "average", "count")
    )
    return bool(
        result.whole and not (asked.unused or asked.doubts or result.doubts or is_stated or is_of_one)
    )


def _tallied(source: str, rows: RowList, asked: Asked, result: Tally) -> Tallied:
    whole, groups, value = result.whole, result.groups, ""
    doubts = [*asked.doubts, *result.doubts]
    if whole and asked.pick:
        top = (max if asked.pick == "largest" else min)(each.number for each in groups.values())
        groups = {name: each for name, each in groups.items() if each.number == top}
        whole, value = next(iter(groups.values())), " and ".join(groups)
    elif whole and asked.shown is not None:
        value = " and ".join(dict.fromkeys(rows.cells(asked.shown)[row] for row in whole.rows))
    elif whole:
        value = whole.value
    subject = f"{result.subject}, at its {asked.pick}" if asked.pick else result.subject
    return Tallied(
        source,
        rows,
        replace(result, subject=subject, whole=whole, groups=groups, doubts=doubts),
        value,
        asked.unused,
        asked.named,
    )
