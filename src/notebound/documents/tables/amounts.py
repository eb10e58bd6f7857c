"""What a figure in a document amounts to, once its row, its column and its table's unit are counted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice, product, takewhile
from typing import NamedTuple

from notebound.documents.tables.headers import Context, with_headers
from notebound.documents.text.document import Document, Row, Table
from notebound.documents.text.periods import MONTH, years_in
from notebound.documents.text.quantities import (
    MONEY_SIGN,
    SCALES,
    YEARLIKE,
    Quantity,
    quantities,
    stated_currency,
    stated_powers,
    stated_unit,
)
from notebound.documents.text.sentences import is_row

_NEARBY = 4000
_LONGEST_FIGURE = 40
_ROWS_COMPARED = 200
_FIGURES_COMPARED = 3
_PERCENT = re.compile(r"%|\bper ?cent|\b(?:margin|rate|yield|ratio|growth|return)s?\b", re.IGNORECASE)
_PERIOD = re.compile(rf"[\d\W]+|(?<![a-z])(?:{MONTH}|restated)(?![a-z])")
_EACH = re.compile(r"\bper[- ](?!cent)\w|\bEPS\b|\bprice\b", re.IGNORECASE)
_MAY_BE_UNSCALED = re.compile(
    r"\b(?:shares?|basic|diluted|number|employees|stores|days|years|ratio|average|options|units)\b",
    re.IGNORECASE,
)


class Reading(NamedTuple):
    """A figure's size, with no sign. That of 40% is 0.4."""

    size: Decimal
    percent: bool = False


@dataclass(frozen=True)
class Amount:
    quantity: Quantity
    readings: tuple[Reading, ...]
    """The likeliest first."""
    currency: str = ""
    label: str = ""
    """Of its row."""
    header: str = ""
    section: str = ""
    unit: str = ""
    power: int = 0
    """The scale that its table gives it, where that is not in doubt."""
    row: int | None = None
    """Where its row starts."""

    @cached_property
    def years(self) -> frozenset[int]:
        return years_in(self.header) or years_in(self.label) or years_in(self.section)

    @property
    def series(self) -> tuple[int | None, str]:
        """The same for the cells of one row that differ only in their year."""
        return self.row, _PERIOD.sub("", self.header.casefold())

    @property
    def operand(self) -> str:
        """As it is written in a sum."""
        number = f"{self.quantity.values[0]:,f}"
        return f"(-{number})" if self.quantity.sign else number

    def __str__(self) -> str:
        return f"{self.quantity.text} ({self.unit})" if self.unit else self.quantity.text


def amounts_in(document: Document, start: int, end: int) -> Iterator[Amount]:
    """The figures of a stretch, a row's with what its table says of them."""
    text = document.text
    prose = start
    for line in re.compile(r".+").finditer(text, start, end):
        table, row = document.table_at(line.start()), document.row_at(line.start())
        if table and row and row.cells:
            cells = Grid(document, table).amounts(row)
        elif is_row(line[0]):
            cells = _loose_row(document, *line.span())
        else:
            continue
        yield from _in_prose(text, prose, line.start())
        yield from (cell for cell in cells if start < cell.quantity.end and cell.quantity.start < end)
        prose = line.end()
    yield from _in_prose(text, prose, end)


def _in_prose(text: str, start: int, end: int) -> Iterator[Amount]:
    """A figure that the stretch cuts short is read to its end, and from its sign."""
    first = max(text.rfind("\n", 0, start) + 1, start - _LONGEST_FIGURE)
    around = quantities(text, first, end + _LONGEST_FIGURE) if start < end else ()
    return (plain_amount(quantity) for quantity in around if start < quantity.end and quantity.start < end)


def plain_amount(quantity: Quantity) -> Amount:
    power = (quantity.power or 0) - 2 * quantity.percent
    readings = tuple(Reading(value.scaleb(power), quantity.percent) for value in quantity.values)
    return Amount(quantity, readings, quantity.currency)


class Grid:
    """A table's cells as amounts."""

    def __init__(self, document: Document, table: Table) -> None:
        self._document, self.table = document, table

    @cached_property
    def _body(self) -> dict[int, tuple[Row, Context]]:
        rows = [row for row in islice(self._document.rows(self.table), _ROWS_COMPARED) if row.cells]
        return {row.start: (row, context) for row, context in with_headers(rows, self.table.columns)}

    @property
    def rows(self) -> list[Row]:
        """Those that are no headers. Of a long table, the first."""
        return [row for row, _ in self._body.values()]

    @property
    def is_whole(self) -> bool:
        return len(self.table.cells) <= _ROWS_COMPARED

    def context(self, row: Row) -> Context:
        known = self._body.get(row.start)
        return known[1] if known else Context([cell.header for cell in row.cells], "")

    def amounts(self, row: Row) -> list[Amount]:
        headers, section = self.context(row)
        text = self._document.text
        cells = [
            (cell, header, q)
            for cell, header in zip(row.cells, headers, strict=True)
            for q in quantities(text, cell.start, cell.end)
        ]
        label = label_of(row)
        has_percent = any(quantity.percent for *_, quantity in cells)
        amounts = []
        for cell, header, quantity in cells:
            if cell is row.cells[0] or (label and cell is next(other for other in row.cells if other.text)):
                amounts.append(plain_amount(quantity))
                continue
            if text[quantity.end : quantity.end + 5].strip(" |)").startswith("%") and not quantity.percent:
                quantity = replace(quantity, percent=True)
            amount = replace(
                plain_amount(quantity), label=label, header=header, section=section, row=row.start
            )
            may_be_percent = has_percent or self._is_under_a_percent(row, row.cells.index(cell))
            amounts.append(_scaled(amount, *self._unit, may_be_percent))
        return amounts

    def _is_under_a_percent(self, row: Row, column: int) -> bool:
        """Accounts print the sign in the first row alone."""
        above = (
            other.cells[column].text
            for other in reversed(self.rows)
            if other.start < row.start and other.cells[column:]
        )
        return "%" in next((text for text in above if re.search(f"%|{MONEY_SIGN}", text)), "")

    @cached_property
    def _unit(self) -> tuple[str, bool]:
        """With whether it is surely this table's."""
        table = self.table
        corner = next((context.headers[0] for _, context in self._body.values()), "")
        if not table.unit and stated_powers(corner):
            return corner, True
        nearby = (table.unit, True) if table.unit else _unit_nearby(self._document, table.start, table.end)
        inferred = "" if nearby[1] else self._unit_by_the_prose()
        is_confirmed = inferred and (not nearby[0] or stated_powers(nearby[0]) == stated_powers(inferred))
        if is_confirmed:
            return nearby[0] or inferred, True
        return nearby if nearby[0] else (self._unit_elsewhere(), False)

    def _unit_elsewhere(self) -> str:
        """That of another table which has the same long figure, as the accounts repeat a summary's."""
        document, table = self._document, self.table
        cells = quantities(document.text, table.start, min(table.end, table.start + _NEARBY))
        figures = (cell.text.strip("$€£( )") for cell in cells if len(cell.values[0].as_tuple().digits) > 4)
        for figure in islice(figures, _FIGURES_COMPARED):
            for same in re.finditer(rf"{re.escape(figure)}(?![.,]?\d)", document.text):
                if (other := document.table_at(same.start())) and other.unit:
                    return other.unit
        return ""

    def _unit_by_the_prose(self) -> str:
        """A table that has 757,338 where the text beside it has "$757.3 million" is in thousands."""
        text, table = self._document.text, self.table
        found = quantities(text, table.start, min(table.end, table.start + _NEARBY))
        cells = {cell.values[0] for cell in found if not (cell.percent or years_in(cell.text))}
        sides = (max(table.start - _NEARBY, 0), table.start), (table.end, table.end + _NEARBY)
        prose = [(q.values[0], q.power) for side in sides for q in quantities(text, *side) if q.power]
        prose.sort(key=lambda figure: -len(figure[0].as_tuple().digits))
        for (value, stated), power in product(prose, (3, 6, 9)):
            is_telling = stated >= power and len(value.as_tuple().digits) >= 2
            if is_telling and any(rounds_to(cell.scaleb(power - stated), value) for cell in cells):
                return f"in {SCALES[power]}s"
        return ""


def label_of(row: Row) -> str:
    """A row of totals may have none."""
    has_one = row.cells[0].text or any(map(str.isalpha, row.label))
    return row.label if has_one and any(cell.text for cell in row.cells[1:]) else ""


def rounds_to(exact: Decimal, stated: Decimal) -> bool:
    """Whether it does at the last digit that is stated."""
    return abs(exact - stated) <= Decimal(5).scaleb(int(stated.as_tuple().exponent) - 1)


def _loose_row(document: Document, start: int, end: int) -> list[Amount]:
    """A line of figures whose cells are not known. As many as its headers have years are theirs."""
    text, table = document.text, document.table_at(start)
    found = quantities(text, start, end)
    for spaced in [quantity for quantity in found if re.search(r"\d \d", quantity.text)]:
        parts = re.compile(r"\S+").finditer(text, spaced.start, spaced.end)
        found += [quantity for part in parts for quantity in quantities(text, *part.span())]
    label = text[start : found[0].start].strip(" |$") if found else ""
    years = re.findall(rf"\b{YEARLIKE}\b", table.headers) if table else []
    headers = years if len(years) == len(found) else [""] * len(found)
    unit = (table.unit, True) if table and table.unit else (_unit_nearby(document, start, end)[0], False)
    amounts = []
    for quantity, header in zip(found, headers, strict=True):
        amount = replace(plain_amount(quantity), label=label, header=header, row=start)
        amounts.append(_scaled(amount, *unit, _has_percents(text, start, end)))
    return amounts


def _has_percents(text: str, start: int, end: int) -> bool:
    """In a line of figures, or in the nearest one above it with a sign. Accounts print those in the first."""
    above = takewhile(is_row, reversed(text[max(start - _NEARBY, 0) : start].splitlines()))
    signed = (line for line in (text[start:end], *above) if re.search(f"%|{MONEY_SIGN}", line))
    return "%" in next(signed, "")


def _unit_nearby(document: Document, start: int, end: int) -> tuple[str, bool]:
    """On its own page. It is sure only just above it, with no other table between."""
    edges = [part.start for part in document.parts]
    first = max([start - _NEARBY, 0, *(edge for edge in edges if edge <= start)])
    last = min([end + _NEARBY, *(edge for edge in edges if edge >= end)])
    above = max(
        [first, start - _NEARBY // 10, *(other.end for other in document.tables if other.end <= start)]
    )
    own = stated_unit(document.text[above:end])
    around = dict.fromkeys(filter(None, map(stated_unit, document.text[first:last].split("\n"))))
    return own or "; or ".join(around), bool(own)


def _scaled(amount: Amount, unit: str, is_sure: bool, beside_a_percent: bool) -> Amount:
    quantity = amount.quantity
    if not replace(quantity, currency="").is_bare:
        return amount
    scale = _scale(amount.label, amount.header, amount.section, unit, is_sure)
    readings = [Reading(value.scaleb(one)) for one in scale.powers for value in quantity.values]
    if not quantity.currency and (beside_a_percent or scale.may_be_percent):
        shares = [Reading(value / 100, True) for value in quantity.values]
        shares += [Reading(value, True) for value in quantity.values if value < 1]
        readings = [*shares, *readings] if scale.is_percent else [*readings, *shares]
    currency = amount.currency or scale.currency
    return replace(amount, readings=tuple(readings), currency=currency, unit=scale.unit, power=scale.power)


class _Scale(NamedTuple):
    currency: str
    unit: str
    power: int
    powers: tuple[int, ...]
    may_be_percent: bool
    is_percent: bool


@lru_cache(maxsize=64)
def _scale(label: str, header: str, section: str, unit: str, is_sure: bool) -> _Scale:
    """What the words around a cell say of it. Cached, as a long cell has many figures under the same ones."""
    own = f"{label} ; {header} ; {section}"
    currency = stated_currency(own) or stated_currency(unit)
    may_be_unscaled = False
    if powers := stated_powers(own):
        is_sure = True
        unit = next(filter(stated_powers, own.split(" ; ")), own)
    elif _EACH.search(f"{label} {header}") and not re.search(r"(?i)\bshares\b", own):
        powers, unit = [0], ""
    else:
        powers = stated_powers(unit) or [0]
        may_be_unscaled = bool(_MAY_BE_UNSCALED.search(own) or _EACH.search(own))
    power = powers[0] if len(powers) == 1 and not may_be_unscaled else 0
    powers = list(dict.fromkeys([*powers, 0])) if may_be_unscaled or not is_sure else powers
    return _Scale(currency, unit, power, tuple(powers), bool(_PERCENT.search(f"{own} {unit}")), "%" in own)
