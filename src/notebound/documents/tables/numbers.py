"""Reading a column of cells as numbers, the way that people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from notebound.documents.text.digits import value_of
from notebound.documents.text.quantities import CURRENCIES, MONEY_SIGN
from notebound.errors import ToolFailure

_UNIT = rf"{MONEY_SIGN}|%|[A-Z]{{3}}|(?:US|[ACR])\$|kr\.?|zł"
_CELL = re.compile(
    rf"(?P<sign>[-+])? ?(?P<before>{_UNIT})? ?(?P<inner>[-+(])? ?(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)"
    rf"(?P<power>[eE][-+]?\d{{1,3}})?(?P<trailing>[-)])? ?(?P<after>{_UNIT})?"
)
_ID = re.compile(r"([A-Z]{3})(?:-\d[\d.,]*|\d+)")
"""INV-204 and SKU123 are not amounts. USD100 is."""
_SIGNS = str.maketrans("−–’", "--'")


@dataclass(frozen=True)
class Numbers:
    values: list[Decimal | None]
    """One for each cell. None where it holds no number."""
    remark: str
    unit: str = ""
    doubt: str = ""
    """Why they may have been read wrongly."""


@dataclass(frozen=True)
class _Figure:
    digits: str
    power: str
    negative: bool
    unit: str

    def value(self, mark: str) -> Decimal | None:
        size = value_of(self.digits, mark)
        return None if size is None else Decimal(f"{'-' * self.negative}{size:f}{self.power}")


def read_numbers(cells: Sequence[str], decimal: str) -> Numbers:
    """`decimal` is the decimal mark. If it is empty, the whole column decides."""
    figures = [_figure(cell) for cell in cells]
    units = sorted({figure.unit for figure in figures if figure and figure.unit})
    if len(units) > 1:
        raise ToolFailure(f"The column mixes units ({', '.join(units)}), so its numbers cannot be combined.")
    mark, remark = (decimal, "") if decimal else _decimal_mark([figure for figure in figures if figure])
    unit = f"The unit is {units[0]}. " if units else ""
    values = [figure.value(mark) if figure else None for figure in figures]
    return Numbers(
        values, (unit + remark).strip(), "".join(units), remark.partition(";")[0] + "." * bool(remark)
    )


def _figure(cell: str) -> _Figure | None:
    if any(unicodedata.category(sign) == "No" for sign in cell):  # NFKC would make 10² into 102.
        return None
    text = unicodedata.normalize("NFKC", cell).translate(_SIGNS).strip().lstrip("'")
    bracketed = text.startswith("(") and text.endswith(")")
    found = _CELL.fullmatch(text[1:-1].strip() if bracketed else text)
    if found is None or (found["inner"] == "(") != (found["trailing"] == ")"):
        return None
    if (code := _ID.fullmatch(text)) and ("-" in text or code[1].lower() not in CURRENCIES):
        return None
    negative = bracketed or "-" in (found["sign"], found["inner"]) or bool(found["trailing"])
    return _Figure(found["digits"], found["power"] or "", negative, found["before"] or found["after"] or "")


def _decimal_mark(figures: list[_Figure]) -> tuple[str, str]:
    readings = [(figure.digits, figure.value("."), figure.value(",")) for figure in figures]
    point = next((digits for digits, one, other in readings if one is not None and other is None), None)
    comma = next((digits for digits, one, other in readings if one is None and other is not None), None)
    if point and comma:
        raise ToolFailure(
            f'The column holds both {point} and {comma}. Say which is meant: decimal="." or ",".'
        )
    if point or comma:
        return "." if point else ",", ""
    unsure = [digits for digits, one, other in readings if one != other]
    # A column of decimals that keeps its zeros, as in 1.200, would not also hold a bare 950.
    has_whole = any(figure.digits.isdigit() for figure in figures)
    for digits in unsure:
        if "," in digits or (has_whole and digits.endswith("0")):
            mark, other = (",", ".") if "," in digits else (".", ",")
            raise ToolFailure(
                f'{digits} can be read in two ways. Give decimal="{other}" if its "{mark}" groups thousands, '
                f'or decimal="{mark}" if it is the decimal mark.'
            )
    return (
        ".",
        f'The point in {unsure[0]} was read as the decimal mark; if not, give decimal=",".' if unsure else "",
    )
