"""A total, a count, an average or an extreme over the rows of a list that meet some conditions."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Literal

from notebound.documents.dating.period import Period
from notebound.documents.tables.columns import key_of
from notebound.documents.tables.lists import RowList
from notebound.documents.text.quantities import SCALES, stated_powers

Operation = Literal["total", "count", "average", "largest", "smallest"]
Grouping = int | Literal["month", "year"]
COMPARISONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_SAID = {"=": "is", "!=": "is not", ">=": "is at least", "<=": "is at most", ">": "is over", "<": "is under"}
_NO_VALUE = ("", "-", "–", "—")
_NO_SUM = re.compile(r"(?i)balance|cumulative|running|to date|ytd|\brate\b|average|unit price|%")
_MOST_WRITTEN = 12
_DIGITS = 200


@dataclass(frozen=True)
class Condition:
    column: int
    sign: str
    """=, != or one of `COMPARISONS`."""
    values: tuple[str, ...]
    """Any of them. A comparison has one, which is a plain number."""


@dataclass(frozen=True)
class Question:
    operation: Operation
    column: int | None = None
    """A count with a column is of its different values."""
    conditions: tuple[Condition, ...] = ()
    period: Period = field(default_factory=Period)
    dated: int | None = None
    """The column that the period is of."""
    by: Grouping | None = None
    decimal: str = ""


@dataclass(frozen=True)
class Result:
    rows: list[int]
    """Those that it rests on."""
    number: Decimal
    value: str
    """With its unit."""
    working: str


@dataclass(frozen=True)
class Tally:
    subject: str
    whole: Result | None
    """None where no row counts."""
    groups: dict[str, Result]
    remarks: list[str]
    doubts: list[str]


def tally(rows: RowList, question: Question) -> Tally:
    """Raises `ToolFailure` for figures that cannot be combined, or can be read in two ways."""
    doubts: list[str] = []
    chosen = _chosen(rows, question, doubts)
    numbers, unit = _numbers(rows, question, chosen, doubts)
    counted = list(numbers) if question.operation != "count" else chosen
    groups: dict[str, list[int]] = {}
    for name, row in _grouped(rows, question, counted):
        groups.setdefault(name, []).append(row)

    def result(some: list[int]) -> Result:
        with localcontext(prec=_DIGITS):
            bare = _result(rows, question, some, numbers, unit)
        return replace(bare, value=f"{bare.value} {_scale(rows, question)}".rstrip())

    whole = result(counted) if counted else None
    left_out = sum(rows.totals.values())
    doubts += _doubts(rows, question, counted, whole)
    remarks = [f"Rows of totals that were left out: {left_out:,}."] * bool(left_out)
    results = {name: result(some) for name, some in groups.items()}
    return Tally(_subject(rows, question), whole, results, remarks, doubts)


def _chosen(rows: RowList, question: Question, doubts: list[str]) -> list[int]:
    chosen = [row for row in range(len(rows)) if not rows.totals.get(row)]
    if len(rows.columns) > 2:  # A label alone in its row heads a section, or is a remark.
        filled = zip(*(rows.cells(at) for at in range(len(rows.columns))), strict=True)
        alone = {row for row, cells in enumerate(filled) if cells[0] and not any(cells[1:])}
        chosen = [row for row in chosen if row not in alone]
    for each in question.conditions:
        cells, name = rows.cells(each.column), rows.columns[each.column]
        if compare := COMPARISONS.get(each.sign):
            values = zip(chosen, rows.numbers(each.column, chosen, question.decimal).values, strict=True)
            chosen = [row for row, one in values if one is not None and compare(one, Decimal(each.values[0]))]
            continue
        if 2 * sum(not cells[row] for row in chosen) > len(chosen):
            doubts.append(f"Most rows have no {name}, and may belong to the one above them.")
        wanted = set(map(key_of, each.values))
        fitting = {cell for cell in set(cells) if (key_of(cell) in wanted) == (each.sign == "=")}
        chosen = [row for row in chosen if cells[row] in fitting]
    if question.dated is None:
        return chosen
    days, cells = rows.days(question.dated), rows.cells(question.dated)
    if undated := [row for row in chosen if not days.of[cells[row]]]:
        cause = "can be read in two ways, or is no day" if days.unclear else "is no date"
        doubts.append(f'Rows left out for their date: {len(undated):,}. "{cells[undated[0]][:30]}" {cause}.')
    return [row for row in chosen if question.period.holds(days.of[cells[row]])]


def _numbers(
    rows: RowList, question: Question, chosen: list[int], doubts: list[str]
) -> tuple[dict[int, Decimal], str]:
    if question.column is None or question.operation == "count":
        return {}, ""
    cells, read = rows.cells(question.column), rows.numbers(question.column, chosen, question.decimal)
    numbers = {row: value for row, value in zip(chosen, read.values, strict=True) if value is not None}
    if others := [row for row in chosen if row not in numbers and cells[row] not in _NO_VALUE]:
        first = f'"{cells[others[0]][:30]}" at {rows.where(others[0])}'
        doubts.append(f"Cells that are no numbers were left out: {len(others):,}, such as {first}.")
    doubts += filter(None, [read.doubt])
    return numbers, read.unit


def _grouped(rows: RowList, question: Question, counted: list[int]) -> Iterator[tuple[str, int]]:
    if isinstance(question.by, int):
        cells, names = rows.cells(question.by), dict[str, str]()
        yield from ((names.setdefault(key_of(cells[row]), cells[row]) or "(empty)", row) for row in counted)
    elif question.by and question.dated is not None:
        days, cells = rows.days(question.dated).of, rows.cells(question.dated)
        length = len("2024-12" if question.by == "month" else "2024")
        yield from sorted((days[cells[row]][:length], row) for row in counted)


def _result(
    rows: RowList, question: Question, some: list[int], numbers: dict[int, Decimal], unit: str
) -> Result:
    name = "" if question.column is None else rows.columns[question.column]
    if question.operation == "count":
        cells = rows.cells(question.column or 0)
        firsts = {key_of(cells[row]): row for row in reversed(some) if cells[row]} if name else {}
        some = sorted(firsts.values()) if name else some
        working = f"the different values of {name}, counted" if name else "the rows, counted"
        return Result(some, Decimal(len(some)), f"{len(some):,}", working)
    values = [numbers[row] for row in some]
    if question.operation in ("largest", "smallest"):
        number = (max if question.operation == "largest" else min)(values)
        working = f"the {question.operation} {name} of {len(some):,} rows"
        return Result(
            [row for row in some if numbers[row] == number], number, _written(number, unit), working
        )
    number = sum(values, Decimal())
    added = " + ".join(f"{value:,f}" for value in values[:_MOST_WRITTEN]).replace("+ -", "- ")
    added = added if len(values) <= _MOST_WRITTEN else f"the sum of {name} in {len(values):,} rows"
    if question.operation == "total":
        return Result(some, number, _written(number, unit), added)
    exact = number / len(values)
    places = max(2, -int(number.as_tuple().exponent), 1 - exact.adjusted())
    mean = exact.quantize(Decimal(1).scaleb(-places * bool(exact % 1)), ROUND_HALF_UP)
    return Result(some, mean, _written(mean, unit), f"({added}) / {len(values):,}")


def _scale(rows: RowList, question: Question) -> str:
    if question.column is None or question.operation == "count":
        return ""
    powers = stated_powers(rows.columns[question.column]) or stated_powers(rows.tables[0].unit)
    return SCALES.get(powers[0], "") if len(powers) == 1 else ""


def _written(number: Decimal, unit: str) -> str:
    sign, size = "-" * (number < 0), f"{abs(number):,f}"
    if unit == "%" or (unit[:1].isalpha() and not unit.endswith("$")):
        return f"{sign}{size}{' ' * (unit != '%')}{unit}"
    return f"{sign}{unit}{size}"


def _doubts(rows: RowList, question: Question, counted: list[int], whole: Result | None) -> Iterator[str]:
    if rows.ragged:
        yield f"At {rows.where(rows.ragged[0])} there are more cells than headers, so some may be misplaced."
    if not whole:
        return
    if odd := [row for row in counted if row in rows.totals]:
        yield f"The row at {rows.where(odd[0])} was counted, but may be a total of others."
    if reason := rows.document.doubt(rows.tables[0].start, rows.tables[-1].end):
        yield f"The table may be misread: {reason}."
    if rows.document.warnings:
        yield "The file was read only in part."
    if question.operation != "total" or question.column is None:
        return
    if _NO_SUM.search(name := rows.columns[question.column]) or whole.value.endswith("%"):
        yield f"A sum of {name} may mean nothing."
    last = len(rows) - 1
    if (
        rows.totals.get(last)
        and not (question.conditions or question.period)
        and sum(rows.totals.values()) == 1
    ):
        stated = rows.numbers(question.column, [last], question.decimal).values[0]
        if stated is not None and stated != whole.number:
            yield f"The table's own total, at {rows.where(last)}, is {rows.cells(question.column)[last]}."


def _subject(rows: RowList, question: Question) -> str:
    name = "" if question.column is None else rows.columns[question.column]
    counted = f"The number of different values of {name}" if name else "The number of rows"
    what = {"count": counted, "total": f"The total of {name}"}.get(question.operation)
    said = [
        f"{rows.columns[each.column]} {_SAID[each.sign]} {' or '.join(each.values)}"
        for each in question.conditions
    ]
    if question.dated is not None and question.period:
        said.append(f"{rows.columns[question.dated]} is {question.period}")
    by = rows.columns[question.by] if isinstance(question.by, int) else question.by
    return (
        (what or f"The {question.operation} {name}")
        + f" by {by}" * bool(by)
        + f" where {' and '.join(said)}" * bool(said)
    )
