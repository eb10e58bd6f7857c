"""Reading a column of cells as days."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from notebound.documents.text.periods import Date, find_dates, stated_date

DATE_HEADER = re.compile(r"(?i)(?:(?:transaction|booking|posting|entry|invoice|order|payment)[ _])?"
                         r"(?:date|day|datum|fecha|timestamp|posted)\W*(?:\(.*\))?")  # fmt: skip
"""Of the column that says when a row happened. A date of birth or a due date does not."""
_SHORT_YEAR = re.compile(r"^(\d\d?[-./ ](?:\d\d?|[A-Za-z]{3,9})[-./ ])(\d\d)(?=$| )")
_DASHES = re.compile(r"^(\d\d?)-(\d\d?)-(?=\d{4})")
_OTHER_ISO = re.compile(r"^(\d{4})[.]?([01]\d)[.]?([0-3]\d)$")
_LONGEST = 30
_CENTURY_TURNS = 70


class Days:
    """03/04/2025 is read as the other cells are. Where they do not tell, it has no day."""

    def __init__(self, cells: Iterable[str]) -> None:
        found = {cell: _date(cell) for cell in set(cells)}
        orders = {_is_day_first(cell) for cell, date in found.items() if date and len(date.days) > 1}
        dotted = all(re.match(r"\d\d?\.", cell) for cell, date in found.items() if date and not date.iso)
        order = (orders - {None}).pop() if len(orders - {None}) == 1 else True if dotted else None
        self.of = {cell: _day(cell, date, order) for cell, date in found.items()}
        """Each cell's day, or else nothing."""
        self.unclear = min((cell for cell, date in found.items() if date and not self.of[cell]), default="")
        """A cell that holds a date, but not one certain day."""


def _date(cell: str) -> Date | None:
    def whole(found: re.Match[str]) -> str:
        return f"{found[1]}{19 if int(found[2]) >= _CENTURY_TURNS else 20}{found[2]}"

    text = _DASHES.sub(r"\1/\2/", _SHORT_YEAR.sub(whole, _OTHER_ISO.sub(r"\1-\2-\3", cell[:_LONGEST])))
    return next(iter(find_dates(text)), None)


def _is_day_first(cell: str) -> bool | None:
    first, second = map(int, re.findall(r"\d+", cell)[:2])
    return True if first > 12 else False if second > 12 else None


def _day(cell: str, found: Date | None, is_day_first: bool | None) -> str:
    if not found or found.iso or is_day_first is None or len(found.days) == 1:
        return found.iso if found else stated_date(cell)
    first, second = map(int, re.findall(r"\d+", cell)[:2])
    with suppress(ValueError):
        return date(found.year or 0, *((second, first) if is_day_first else (first, second))).isoformat()
    return ""
