"""The years and the dates that a text names."""

import re
from typing import NamedTuple

from notebound.documents.text.quantities import WORDS, spelt_number

_NAMES = (
    "January Jan Januar janvier enero", "February Feb Februar février febrero", "March Mar März mars marzo",
    "April Apr avril abril", "May Mai mai mayo", "June Jun Juni juin junio", "July Jul Juli juillet julio",
    "August Aug août agosto", "September Sept Sep septembre septiembre",
    "October Oct Oktober octobre octubre", "November Nov novembre noviembre",
    "December Dec Dezember décembre diciembre",
)  # fmt: skip
MONTHS = {
    form: number
    for number, names in enumerate(_NAMES, 1)
    for name in names.split()
    for form in (name, name.upper())
}
_MONTH = rf"\b(?P<month>{'|'.join(MONTHS)})\b\.?"
_SPELT_DAY = rf"(?i:\b(?:(?:twenty|thirty)[- ])?(?:{'|'.join(WORDS)})(?=\s(?:day\s)?of\b))"
_DAY = rf"(?P<day>(?<![\d.,])[0-3]?\d(?![.,]?\d)|{_SPELT_DAY})(?:st|nd|rd|th|er|\.(?= ))?"
_YEAR = r"(?P<year>(?:1[5-9]|20)\d\d)(?![.,]?\d)"
_DATES = [
    re.compile(pattern)
    for pattern in (
        rf"{_DAY}(?:\s?[-–]\s?\d\d?)?(?:\s(?:day\s)?of|\sde)?[\s-]{_MONTH}(?:(?:,|\sde)?[\s-]{_YEAR})?",
        rf"{_MONTH}\s(?:the\s)?{_DAY}(?![\w%])(?:\s?[-–]\s?\d\d?\b)?(?:,?\s{{0,2}}{_YEAR})?",
        rf"{_MONTH},?\s(?:of\s|de\s)?{_YEAR}(?P<day>)",
        rf"(?<!\d){_YEAR}[-/年](?P<month>[01]?\d)[-/月](?P<day>[0-3]?\d)(?!\d)日?",
        rf"(?<![\d./])(?P<day>[0-3]?\d)[./](?P<month>[0-3]?\d)[./]{_YEAR}",
    )
]
_ANY_YEAR = re.compile(
    r"(?<![\d$€£])(?<!\d[.,])((?:1[5-9]|20)\d\d)(?:[-–/](\d\d)(?![-/\d]))?(?![.,]?\d|%)|\b(?:FY|F)\s?'?(\d\d)\b"
)


class Year(NamedTuple):
    start: int
    end: int
    numbers: frozenset[int]
    """2022/23 names two."""


class Date(NamedTuple):
    start: int
    end: int
    year: int | None
    days: frozenset[tuple[int, int | None]]
    """The month and the day. 03/04/2020 can be read in two ways."""

    def fits(self, other: "Date") -> bool:
        """Whether the other may be this date, said in as much detail or more. A year can go unsaid."""
        same_day = any(m == month and day in (None, d) for month, day in self.days for m, d in other.days)
        return same_day and (self.year == other.year or None in (self.year, other.year))


def find_years(text: str) -> list[Year]:
    years = []
    for found in _ANY_YEAR.finditer(text):
        first = int(found[1] or f"20{found[3]}")
        last = first // 100 * 100 + int(found[2] or 0)
        last += 100 * (found[2] == "00" and first % 100 == 99)
        years.append(Year(*found.span(), frozenset([first, max(first, last)])))
    return years


def years_in(text: str) -> frozenset[int]:
    return frozenset(number for year in find_years(text) for number in year.numbers)


def find_dates(text: str) -> list[Date]:
    matches = sorted(
        (m for pattern in _DATES for m in pattern.finditer(text)), key=lambda m: (m.start(), -m.end())
    )
    dates: list[Date] = []
    for found in matches:
        month = MONTHS.get(found["month"]) or int(found["month"])
        day = (int(found["day"]) if found["day"].isdigit() else spelt_number(found["day"])) or None
        days = {(month, day), (day, month)} if day and found.re is _DATES[-1] else {(month, day)}
        if not dates or found.start() >= dates[-1].end:
            dates.append(Date(*found.span(), int(found["year"] or 0) or None, frozenset(days)))
    return dates
