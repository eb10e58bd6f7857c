"""A stretch of days, and the dates that fall in it. A date is "2024-12-10", "2024-12" or "2024"."""

import calendar
import re
from datetime import date, timedelta

from msgspec import Struct

from notebound.documents.text.periods import YEAR, find_dates, stated_date
from notebound.errors import UsageError

_EARLIEST, _LATEST = "0001-01-01", "9999-12-31"


class Period(Struct, frozen=True):
    """Both days belong to it."""

    first: str = _EARLIEST
    last: str = _LATEST

    @classmethod
    def of(cls, when: str) -> "Period":
        """All the days of a date."""
        if len(when) == len("2024"):
            return cls(f"{when}-01-01", f"{when}-12-31")
        if len(when) == len("2024-12"):
            return cls(f"{when}-01", f"{when}-{calendar.monthrange(int(when[:4]), int(when[5:]))[1]}")
        return cls(when, when)

    def __bool__(self) -> bool:
        """Whether it leaves any day out."""
        return (self.first, self.last) != (_EARLIEST, _LATEST)

    def __and__(self, other: "Period") -> "Period":
        return Period(max(self.first, other.first), min(self.last, other.last))

    def __str__(self) -> str:
        if whole := next((self.first[:n] for n in (4, 7, 10) if self == Period.of(self.first[:n])), ""):
            return f"{'on' if whole == self.last else 'in'} {whole}"
        if self.first == _EARLIEST:
            return f"up to {self.last}"
        return f"from {self.first}" + f" to {self.last}" * (self.last != _LATEST)

    def holds(self, when: str) -> bool:
        """A month or a year counts if any of its days does. No date is in no period."""
        return bool(when) and self.first[: len(when)] <= when <= self.last[: len(when)]

    @property
    def earlier(self) -> "Period":
        return Period(last=_moved(self.first, -1))

    @property
    def later(self) -> "Period":
        return Period(first=_moved(self.last, 1))


def is_later(one: str, other: str) -> bool:
    """False where that is not known, as of "2024-03" and "2024"."""
    shared = min(len(one), len(other))
    return one[:shared] > other[:shared]


def between(after: str | None, before: str | None) -> Period:
    """From the start of one date up to the start of the other, each as a person or a model types it."""
    period = Period(first=Period.of(_typed(after)).first) if after else Period()
    period &= Period.of(_typed(before)).earlier if before else Period()
    if period.first > period.last:
        raise UsageError(f"No day is both from {after} on and before {before}. Swap them, or leave one out.")
    return period


def _typed(text: str) -> str:
    text = text.strip()
    dates = find_dates(text.title())
    if dates and dates[0].year and len({day for day in dates[0].days if day[0] <= 12}) > 1:
        raise UsageError(f"The date {text} can be read in two ways. Write it as year-month-day: 2024-03-01.")
    is_alone = not (dates and re.search(r"\w", text[: dates[0].start] + text[dates[0].end :]))
    if is_alone and (when := text if re.fullmatch(YEAR, text) else stated_date(text.title())):
        return when
    raise UsageError(f"{text!r} is no date. Write it like 2024-03-01, 1 March 2024, 2024-03 or 2024.")


def _moved(day: str, days: int) -> str:
    return (date.fromisoformat(day) + timedelta(days)).isoformat()
