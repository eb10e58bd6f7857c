"""Reads an English question as one over a list's rows. Every word must be accounted for, or is named."""

import re
from dataclasses import dataclass, field, replace

from notebound.answering.rows import filters
from notebound.answering.rows.unread import Unread
from notebound.documents.dating.period import Period
from notebound.documents.tables.lists import RowList
from notebound.documents.tables.tallies import Condition, Grouping, Operation, Question
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.terms import analyse

_SPENDING = r"spen[dt]|spending|pay|paid|costs?|charged?|billed"
_TOTAL = r"(?:grand |in )?totals?|sum|altogether|in all|add(?:s|ed)? up(?: to)?|combined|overall"
_CUES: dict[Operation, str] = {
    "average": r"average|mean",
    "largest": r"largest|biggest|highest|greatest|max(?:imum)?|most expensive|(?<!at )most",
    "smallest": r"smallest|lowest|min(?:imum)?|cheapest|least expensive|(?<!at )least|fewest",
    "count": r"how many|number of|count|how often",
    "total": rf"{_TOTAL}|how much(?=.*\b(?:{_SPENDING})\b)",
}
_ANY_CUE = re.compile(rf"(?i)\b(?:{'|'.join(_CUES.values())})\b")
_ROWS = "row entry record line item time transaction"
_PAYMENTS = "payment expense purchase charge bill invoice order sale"
_FILLERS = """list table sheet spreadsheet csv file column value amount figure give show tell find work
    out calculate compute please much many all made make get got go went there
    single one recorded listed s so far"""
_MONEY = re.compile(r"(?i)amount|total|cost|spen[dt]|paid|sum|[$€£]|\b(?:usd|eur|gbp)\b")
_TURNING = re.compile(
    r"(?i)not?|nor|never|t|than|but|except|if|without|each|per|before|after|why|over|under|above|below|between"
    r"|since|until|through|or"
)
"""Small words that change what is asked."""
_PERSON = re.compile(r"(?i)name|who|person|payee|employee|member|customer|client|supplier|vendor|owner")
_UNIT = re.compile(r"\s*[(\[].*")


@dataclass
class Asked:
    question: Question
    unused: list[str] = field(default_factory=list)
    """The words that it takes no account of."""
    doubts: list[str] = field(default_factory=list)
    pick: Operation | None = None
    """Which of the groups is wanted: the largest or the smallest."""
    shown: int | None = None
    """The column whose cell answers, as in "Which payee…?"."""
    named: int = 0
    """How many of the list's columns, values and names the question has."""


def has_a_cue(text: str) -> bool:
    return bool(_ANY_CUE.search(text))


def asked_of(text: str, rows: RowList, name: str) -> Asked | None:
    """`name` is what the list is called, by its file, its sheet and its caption."""
    unread, doubts = Unread(text), list[str]()
    conditions = filters.take_values(unread, rows, doubts, fewest=2)
    columns = _take_columns(unread, rows, fewest=2)
    dated = next((at for at in columns if at in rows.dated), next(iter(rows.dated), None))
    comparisons = list(filters.take_comparisons(unread))
    period = filters.take_period(unread, rows, dated, doubts) if dated is not None else Period()
    operations = [operation for operation, cue in _CUES.items() if unread.take(cue)]
    wants_a_sum = "total" in operations or bool(re.search(rf"(?i)\b(?:{_SPENDING})\b", text))
    while unread.take(_TOTAL):
        pass
    conditions = filters.merged([*conditions, *filters.take_values(unread, rows, doubts, fewest=1)])
    columns |= _take_columns(unread, rows, fewest=1)
    if not operations or len(set(operations) - {"total", "count"}) > 1:
        return None
    measures = [at for at in sorted(columns, key=columns.__getitem__) if at in rows.measures]
    measures = [at for at in measures if at not in (each.column for each in conditions)]
    for sign, figure, start in comparisons:
        before = [at for at in measures if columns[at] < start][-1:] or measures[:1] or _implied(rows, text)
        if not before:
            return None
        conditions.append(Condition(before[0], sign, (figure,)))
    compared = [each.column for each in conditions]
    own = [at for at in measures if at not in compared] or ([] if operations[0] == "count" else measures)
    asked = _shaped(unread, rows, columns, operations[0], own, wants_a_sum)
    if not asked:
        return None
    if any(len(each.values) > 1 for each in conditions):
        unread.take("or|between|through|until")
    is_called = _take_fillers(unread, rows, name)
    conditions += filters.take_parts_of_values(unread, rows, _unused(unread), doubts)
    needs_days = period or asked.question.by in ("month", "year")
    if needs_days and len(rows.dated) > 1 and dated not in columns:
        doubts.append(f"The period was taken to be that of {rows.columns[rows.dated[0]]}.")
    question = replace(
        asked.question, conditions=tuple(conditions), period=period, dated=dated if needs_days else None
    )
    named = is_called + len(columns) + len(conditions)
    unused = [*asked.unused, *_unused(unread)]
    return replace(asked, question=question, unused=unused, doubts=[*asked.doubts, *doubts], named=named)


def _shaped(
    unread: Unread,
    rows: RowList,
    columns: dict[int, int],
    operation: Operation,
    measures: list[int],
    wants_a_sum: bool,
) -> Asked | None:
    """What is worked out, of which column, and for which groups."""
    labels = {at: start for at, start in columns.items() if at not in rows.measures}
    which = next((at for at, start in labels.items() if unread.follows("which|what", start)), None)
    if which is None and re.match(r"(?i)who\b", unread.whole):
        names = (at for at in range(len(rows.columns)) if at not in (*rows.measures, *rows.dated))
        which = next((at for at in names if _PERSON.search(rows.columns[at])), None)
    by = _take_grouping(unread, rows, labels)
    if operation == "count":
        counted = (
            at for at, start in columns.items() if unread.follows(r"(?:many|of|count)(?: \w+)?", start)
        )
        column = next((at for at in counted if at != by and (at in measures or at in labels)), None)
        unread.take("different|distinct|unique")
        return Asked(Question("total" if column in measures else "count", column, by=by))
    column = next(iter(measures or _implied(rows, unread.whole)), None)
    if len(measures) > 1:
        return None
    if operation in ("largest", "smallest") and (span := unread.take("(?:which|what) (month|year)")):
        return _picked(unread, operation, column, "month" if span[1].lower() == "month" else "year")
    if column is None:
        return _picked(unread, operation, None, which) if which is not None else None
    is_of_groups = wants_a_sum or re.search(r"(?i)\b(?:most|least|fewest)\b(?! expensive)", unread.whole)
    if operation in ("largest", "smallest") and which is not None and is_of_groups:
        return _picked(unread, operation, column, which)
    doubts = ["This is the average of single rows, not of a month's or a year's total."] * (
        operation == "average" and isinstance(by, str)
    )
    is_odd = operation in ("largest", "smallest") and re.search(rf"(?i)\b(?:{_TOTAL})\b", unread.whole)
    unused = ["total"] * bool(is_odd and not re.search("(?i)total", rows.columns[column]))
    if operation in ("largest", "smallest"):
        days = rows.dated[:1] if re.match(r"(?i)when\b|(?:on )?(?:which|what) day", unread.whole) else []
        unread.take("(?<=what )day|(?<=which )day")
        return Asked(Question(operation, column, by=by), unused, shown=next(iter(days), which))
    return Asked(Question(operation, column, by=by), unused, doubts) if which is None else None


def _picked(unread: Unread, pick: Operation, column: int | None, by: Grouping) -> Asked | None:
    """The group with the largest total, or with the most rows."""
    nouns = "|".join(f"{word[:-1]}\\w+" for word in f"{_ROWS} {_PAYMENTS}".split())
    if re.search(rf"(?i)\b(?:most|least|fewest) (?:{nouns}|often|frequently)", unread.whole):
        unread.take("often|frequently")
        return Asked(Question("count", by=by), pick=pick)
    return (
        Asked(Question("total", column, by=by), pick=pick)
        if column is not None and pick != "average"
        else None
    )


def _take_grouping(unread: Unread, rows: RowList, labels: dict[int, int]) -> Grouping | None:
    for at, start in labels.items():
        if found := unread.follows("by|per|each", start):
            unread.strike(*found.span())
            return at
    found = unread.take("(?:by|per|each) (month|year)") if rows.dated else None
    return None if not found else "month" if found[1].lower() == "month" else "year"


def _take_columns(unread: Unread, rows: RowList, *, fewest: int) -> dict[int, int]:
    """Those that it names, each with the place."""
    found = {}
    for at, header in sorted(enumerate(rows.columns), key=lambda each: -len(each[1])):
        name = _UNIT.sub("", header.replace("_", " ")) or header
        if len(analyse(name, DEFAULT)) >= fewest and (span := next(unread.places_of(name), None)):
            unread.strike(*span)
            found[at] = span[0]
    return found


def _implied(rows: RowList, text: str) -> list[int]:
    """The only column of figures, or the only one of money."""
    money = [at for at in rows.measures if _MONEY.search(rows.columns[at])]
    if re.search(rf"(?i)\b(?:{_SPENDING})\b", text):
        money = money or [at for at in rows.measures if re.search("[$€£]", "".join(rows.cells(at)[:5]))]
        return money if len(money) == 1 else []
    return rows.measures if len(rows.measures) == 1 else money if len(money) == 1 else []


def _take_fillers(unread: Unread, rows: RowList, name: str) -> bool:
    """The words that say nothing more of this list. True if one of them is of its name."""
    is_of_money = bool(_implied(rows, "paid"))
    units = " ".join(unit for header in rows.columns for unit in _UNIT.findall(header))
    fillers = set(analyse(f"{_FILLERS} {_ROWS} {units} {_PAYMENTS * is_of_money}", DEFAULT))
    while is_of_money and unread.take(f"{_SPENDING}|money"):
        pass
    own, is_called = set(analyse(name.replace("_", " "), DEFAULT)), False
    for word in unread.words:
        if (own.issuperset(word.terms) and not word.is_small) or fillers.issuperset(word.terms):
            is_called |= own.issuperset(word.terms)
            unread.strike(word.start, word.end)
    return is_called


def _unused(unread: Unread) -> list[str]:
    return [word.text for word in unread.words if not word.is_small or _TURNING.fullmatch(word.text)]
