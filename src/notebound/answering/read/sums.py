"""Finds the cells, and the sum over them, that a plain question of arithmetic asks for. It reads English."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property, lru_cache
from itertools import permutations

from notebound.answering.operations import TableSum, operation_of
from notebound.documents.tables.amounts import Amount, Grid, label_of
from notebound.documents.tables.arithmetic import BadExpression, Expression
from notebound.documents.text.document import Document, Table
from notebound.documents.text.periods import find_dates, find_years
from notebound.documents.text.quantities import SCALES
from notebound.documents.text.terms import analyse, stop_terms

_FILLER = """company amount value much many between from year years fiscal FY period annual ended end during
    over across both compared respective respectively change changed increase decrease growth grow grew rate
    rise fall decline difference sum combined together proportion ratio percent percentage cent average mean
    terms figure"""
_RISING, _FALLING = "increase rise grow", "decrease fall decline drop"
_YEARLY = re.compile(r"(?i)\b(?:annual|yearly|(?:per|a|each) year)\b")
_ASIDE = re.compile(r"\([^()]*\)|(?<=[a-z]{3})\d\b")
_REMARK = re.compile(r"(?i)\(\w\)|restated|as adjusted|(?:un)?audited|(?:see )?note \d+|\d\d weeks")
_OPENING = 3000
_LEAST_FIT = 0.6


def _without_periods(text: str) -> str:
    """Dates and years choose the cells of a series, and not the series."""
    spans = [(date.start, date.end) for date in find_dates(text)]
    for start, end in [*spans, *((year.start, year.end) for year in find_years(text))]:
        text = text[:start] + " " * (end - start) + text[end:]
    return " ".join(text.split())


@lru_cache(maxsize=1000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(analyse(_without_periods(text).replace("%", " percent "), "english")) - stop_terms(
        "english"
    )


@dataclass(frozen=True, eq=False)
class _Series:
    """The cells of one table that differ only in their year."""

    source: str
    document: Document
    table: Table
    cells: list[Amount]
    around: frozenset[str]
    """The words of its section, its table's caption and its document's name."""

    @cached_property
    def name(self) -> str:
        cell = self.cells[0]
        named = (
            text
            for text in (cell.label, _without_periods(_REMARK.sub("", cell.header)))
            if _terms(text) - _terms(_FILLER)
        )
        return ", ".join(named) or cell.section or "the total"

    @cached_property
    def label(self) -> frozenset[str]:
        cell = self.cells[0]
        label = _terms(_ASIDE.sub(" ", cell.label))
        return label or (_terms(cell.header) if cell.label else _terms(f"total {cell.section}"))

    @cached_property
    def words(self) -> frozenset[str]:
        return self.label | _terms(f"{self.cells[0].label} {self.cells[0].header}")

    def of_years(self, years: Sequence[int]) -> list[Amount]:
        """One cell for each, or none at all. No years means every cell."""
        found = [[cell for cell in self.cells if year in cell.years] for year in years]
        if not years:
            is_plain = len({cell.years for cell in self.cells}) == len(self.cells)
            return sorted(self.cells, key=lambda cell: max(cell.years, default=0)) if is_plain else []
        return [cells[0] for cells in found] if all(len(cells) == 1 for cells in found) else []


@dataclass(frozen=True)
class _Choice:
    series: tuple[_Series, ...]
    cells: list[Amount]
    fit: float
    is_whole: bool


def find_sum(question: str, documents: Iterable[tuple[str, Document]]) -> TableSum | None:
    if not (operation := operation_of(question)):
        return None
    asked = _Asked(question, operation)
    series = [one for source, document in documents for one in _series(source, document, asked)]
    choices = sorted(asked.choices(series), key=lambda choice: -choice.fit)
    if not choices or choices[0].fit < _LEAST_FIT:
        return None
    best = choices[0]
    rivals = (other for other in choices[1:] if other.fit > best.fit - 0.05)
    is_alone = all([c.operand for c in other.cells] == [c.operand for c in best.cells] for other in rivals)
    try:
        return _table_sum(
            operation, best, asked.doubt(best) if is_alone else "Other rows fit as well, and differ."
        )
    except BadExpression:
        return None


class _Asked:
    def __init__(self, question: str, operation: str) -> None:
        self._question, self._operation = question, operation
        self.words = _terms(question)
        self.names = re.findall(
            r"(?<= )[A-Z0-9][\w&.-]*(?: [A-Z][\w&.-]*)*(?=['’]s)|(?<=\b(?:at|of) )[A-Z]\w+(?: [A-Z]\w+)*",
            question,
        )
        self._wanted = self.words - _terms(_FILLER) - {operation}
        self.years = sorted({max(year.numbers) for year in find_years(question)})
        is_a_span = self.years and re.search(r"\d{4} ?(?:[-–]|to|through) ?(?:FY ?)?\d{4}", question)
        if is_a_span and operation in ("average", "total"):
            self.years = list(range(self.years[0], self.years[-1] + 1))

    def choices(self, series: list[_Series]) -> Iterator[_Choice]:
        """One series over several years, or two in one year."""
        for one in series if self._operation not in ("share", "ratio") else ():
            years = self.years
            if len(years) == 1 and self._operation in ("change", "growth"):
                years = [years[0] - 1, years[0]]
            cells = one.of_years(years)
            is_of_two = self._operation in ("change", "growth")
            if len(cells) == 2 or (len(cells) > 2 and not is_of_two):
                yield self._choice((one,), cells)
        if len(self.years) > 1 or self._operation in ("growth", "average"):
            return
        named = [one for one in series if one.label and one.label <= self.words | {"total"}][:40]
        for first, second in permutations(named, 2):
            cells = [*first.of_years(self.years), *second.of_years(self.years)]
            if len(cells) == 2 and self._are_in_order(first, second):
                yield self._choice((first, second), cells)

    def doubt(self, choice: _Choice) -> str:
        if not _are_alike(choice.cells):
            return "These cells differ in scale, unit or currency."
        if not (choice.is_whole and self._is_simple(choice)):
            return "You asked for more than these rows say, so check that they are the right ones."
        if self._operation not in ("change", "growth") or len(choice.series) > 1:
            return ""
        old, new = (Expression(cell.operand).value() for cell in choice.cells)
        rises, falls = (bool(self.words & _terms(words)) for words in (_RISING, _FALLING))
        if rises != falls and (new < old if rises else new > old) and "growth rate" not in self._question:
            return f"You asked by how much it {'rose, and it fell' if rises else 'fell, and it rose'}."
        if _YEARLY.search(self._question) and self.years and self.years[-1] - self.years[0] > 1:
            return "This is the change over all those years; you asked for a yearly one."
        return ""

    def _is_simple(self, choice: _Choice) -> bool:
        """Whether it names one operation, and has not the name of a row that holds its result."""
        labels = frozenset().union(*(one.words for one in choice.series))
        others = self.words & _terms("average sum ratio proportion") - labels
        own = {"average": "average", "total": "sum", "ratio": "ratio", "share": "proportion"}
        has_signs = len({cell.quantity.sign for cell in choice.cells}) > 1
        is_of_rates = any(cell.readings[0].percent for cell in choice.cells)
        is_unclear = self._operation == "growth" and (has_signs or is_of_rates)
        is_a_row = self._operation == "average" and bool(_terms("average") & labels)
        return not (others - _terms(own.get(self._operation, "")) or is_unclear or is_a_row)

    def _are_in_order(self, first: _Series, second: _Series) -> bool:
        """As the question names them, each by words of its own. A share of nothing named is of the total."""
        if first.table is not second.table:
            return False
        terms = analyse(self._question, "english")
        at, then = (
            min((terms.index(word) for word in one.words - other.words if word in terms), default=None)
            for one, other in ((first, second), (second, first))
        )
        if self._operation == "share" and ("total" in first.label) != ("total" in second.label):
            return at is not None and "total" in second.label
        # "What share of B was A?" names them the other way round.
        is_turned = re.search(r"(?i)\bwhat (?:share|percent(?:age)?|proportion) of", self._question)
        return at is not None and then is not None and (at < then) != bool(is_turned)

    def _choice(self, series: tuple[_Series, ...], cells: list[Amount]) -> _Choice:
        """Its fit is the share of the question that it covers, times the share of its labels asked for."""
        words, around = (
            frozenset().union(*sets) for sets in zip(*((s.words, s.around) for s in series), strict=True)
        )
        labels = frozenset().union(*(one.label for one in series))
        wanted = self._wanted | (self.words & labels)
        covered = len(wanted & words) + 0.8 * len(wanted & around - words)
        unasked = labels - self.words - ({"total"} if self._operation == "share" else set())
        spare = len(words - labels - self.words - _terms(_FILLER))
        fit = covered / max(len(wanted), 1) * (1 - len(unasked) / (len(labels) + 1)) - 0.06 * min(spare, 1)
        return _Choice(series, cells, fit, wanted <= words | around and not unasked)


def _series(source: str, document: Document, asked: _Asked) -> Iterator[_Series]:
    words, opening = asked.words, set(analyse(f"{source} {document.text[:_OPENING]}", "english"))
    # A name that the document opens with says whose figures they are, and not which.
    names = " ".join([document.title, *(name for name in asked.names if _terms(name) <= opening)])
    for table in document.tables:
        if not words & set(
            analyse(document.text[table.start : min(table.end, table.start + 20_000)], "english")
        ):
            continue
        grid = Grid(document, table)
        if not (grid.is_whole or asked.years):
            continue  # The question is of all its rows, and only the first are read.
        corner = grid.context(grid.rows[0]).headers[0] if grid.rows else ""
        around = _terms(" ".join([names, table.caption, corner, document.place(table.start).section]))
        found: dict[tuple[frozenset[str], ...], list[Amount]] = {}
        for row in grid.rows:
            label = _terms(label_of(row))
            for cell in grid.amounts(row) if label & words or not label or "total" in label else ():
                if cell.row is not None and any(map(str.isdigit, cell.quantity.text)):
                    found.setdefault(
                        (label, _terms(_REMARK.sub(" ", cell.header)), _terms(cell.section)), []
                    ).append(cell)
        yield from (_Series(source, document, table, cells, around | key[2]) for key, cells in found.items())


def _table_sum(operation: str, choice: _Choice, doubt: str) -> TableSum:
    cells, first = choice.cells, choice.series[0]
    a, b = (cell.operand for cell in (cells[:2] if len(choice.series) == 2 else cells[1::-1]))
    added = " + ".join(cell.operand for cell in cells)
    expression = {
        "growth": f"({a} - {b}) / {b} * 100",
        "share": f"{a} / {b} * 100",
        "ratio": f"{a} / {b}",
        "change": f"{a} - {b}",
        "average": f"({added}) / {len(cells)}",
        "total": added,
    }[operation]
    value = Expression(expression).value()
    if -int(value.as_tuple().exponent) > 2:
        value = value.quantize(Decimal(1).scaleb(min(-2, value.adjusted() - 1)), ROUND_HALF_UP)
    rows = dict.fromkeys(filter(None, (first.document.row_at(cell.quantity.start) for cell in cells)))
    return TableSum(
        first.source,
        [(row.start, row.end) for row in rows],
        expression,
        _subject(operation, choice),
        _written(operation, value, cells[0]),
        doubt,
    )


def _are_alike(cells: list[Amount]) -> bool:
    """In scale, unit and currency. Beside 950, the point in 1.200 may be no decimal mark."""
    figures = [cell.quantity for cell in cells]
    kinds = {(figure.power, figure.percent, figure.unit, len(figure.values)) for figure in figures}
    return len(kinds) == 1 and len({figure.currency for figure in figures} - {""}) <= 1


def _subject(operation: str, choice: _Choice) -> str:
    years = list(dict.fromkeys(str(max(cell.years)) for cell in choice.cells if cell.years))
    names = [one.name for one in choice.series]
    when = f" in {', '.join(years[:-1])}{' and ' * (len(years) > 1)}{years[-1]}" if years else ""
    if len(names) == 2:
        joined = {
            "share": "{} as a share of {}",
            "ratio": "{} over {}",
            "change": "{} less {}",
            "total": "{} plus {}",
        }
        return joined[operation].format(*names) + when
    if operation in ("change", "growth"):
        return f"The change in {names[0]}" + (f" from {years[0]} to {years[1]}" if len(years) == 2 else "")
    return f"The {operation} of {names[0]}{when}"


def _written(operation: str, value: Decimal, cell: Amount) -> str:
    sign, size = "-" if value < 0 else "", f"{abs(value):,f}"
    if operation in ("growth", "share", "ratio"):
        return f"{sign}{size}{'' if operation == 'ratio' else '%'}"
    if cell.quantity.power == -2:
        return f"{sign}{size} basis points"
    if cell.readings[0].percent:
        return f"{sign}{size}{' percentage points' if operation == 'change' else '%'}"
    return (
        f"{sign}{cell.quantity.currency}{size} {SCALES.get(cell.quantity.power or cell.power, '')}".rstrip()
    )
