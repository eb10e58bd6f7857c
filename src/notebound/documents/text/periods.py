"""The years and the dates that a text names. This is the one grammar of them."""

import datetime
import re
from contextlib import suppress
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
ENGLISH_MONTHS = tuple(names.split()[0] for names in _NAMES)
_NUMBER_OF_MONTH = {name.casefold(): number for name, number in MONTHS.items()}
_INITIALS = "".join(sorted({name[0] for name in _NUMBER_OF_MONTH}))
MONTH = rf"(?i:(?=[{_INITIALS}])(?:{'|'.join(_NUMBER_OF_MONTH)}))"
YEAR = r"(?:1[5-9]|20)\d\d"
_MONTH = rf"\b(?P<month>{MONTH})\b\.?"
_SPELT_DAY = rf"(?i:\b(?:(?:twenty|thirty)[- ])?(?:{'|'.join(WORDS)})(?=\s(?:day\s)?of\b))"
_DAY = rf"(?P<day>(?<![\d.,])[0-3]?\d(?![.,]?\d{{1,3}}\b|\d)|{_SPELT_DAY})(?i:st|nd|rd|th|er|\.(?= ))?"
_YEAR = rf"(?P<year>{YEAR})(?![.,]?\d)"
_GAP = r"\s{1,4}+"
_OF = rf"(?i:(?:{_GAP}day)?(?:{_GAP}(?:of|de))?)"
_DATES = [
    re.compile(pattern)
    for pattern in (
        rf"{_DAY}(?:\s?[-–]\s?\d\d?)?{_OF}(?:{_GAP}|-){_MONTH}(?!\.? \d\d?, {YEAR})"
        rf"(?:(?:,|\sde)?(?:{_GAP}|-){_YEAR})?",
        rf"{_MONTH}{_GAP}(?:the\s)?{_DAY}(?![\w%])(?:\s?[-–]\s?\d\d?\b)?(?:\s?,?\s{{0,4}}{_YEAR})?",
        rf"{_MONTH},?{_GAP}(?:of\s|de\s)?{_YEAR}(?P<day>)",
        rf"(?<!\d){_YEAR}[-/年](?P<month>[01]?\d)[-/月](?P<day>[0-3]?\d)(?!\d)日?",
        rf"(?<![\d./])(?P<day>[0-3]?\d)[./](?P<month>[0-3]?\d)[./]{_YEAR}",
    )
]
_ANY_YEAR = re.compile(
    rf"(?<![\d$€£])(?<!\d[.,])({YEAR})(?:[-–/](\d\d)(?![-/\d]))?(?![.,]?\d|%)|\b(?:FY|F)\s?'?(\d\d)\b"
)
_QUARTER = re.compile(r"(?i)(?<![a-z])Q([1-4])(?![a-z\d])|\b(first|second|third|fourth)[ -]quarter")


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

    @property
    def iso(self) -> str:
        """As 2024-03-01 or 2024-03. Empty with no year, in no calendar, or with two readings."""
        readings = []
        for month, day in self.days:
            with suppress(ValueError):
                date = datetime.date(self.year or 0, month, day or 1)
                readings.append(date.isoformat()[: 10 if day else 7])
        return readings[0] if len(readings) == 1 else ""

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


def find_dates(text: str, start: int = 0, end: int | None = None) -> list[Date]:
    end = len(text) if end is None else end
    matches = (m for pattern in _DATES for m in pattern.finditer(text, start, end))
    dates: list[Date] = []
    for found in sorted(matches, key=lambda m: (m.start(), -m.end())):
        name = found["month"]
        month = int(name) if name.isdigit() else _NUMBER_OF_MONTH.get(name.casefold(), 0)
        if not (found["year"] or name in MONTHS):  # As in "up to 3 may attend".
            continue
        day = (int(found["day"]) if found["day"].isdigit() else spelt_number(found["day"])) or None
        days = {(month, day), (day, month)} if day and found.re is _DATES[-1] else {(month, day)}
        if not dates or found.start() >= dates[-1].end:
            dates.append(Date(*found.span(), int(found["year"] or 0) or None, frozenset(days)))
    return dates


def stated_date(field: str) -> str:
    """The date in a field of a file's metadata, as `Date.iso` gives it. There, 2024-03 is a month."""
    if dates := find_dates(field[:100]):
        return dates[0].iso
    month = re.fullmatch(rf"\s*({YEAR})[-/](0[1-9]|1[0-2])\s*", field)
    return f"{month[1]}-{month[2]}" if month else ""


def quarters_in(text: str) -> frozenset[int]:
    return frozenset(int(number or WORDS[word.lower()]) for number, word in _QUARTER.findall(text))
