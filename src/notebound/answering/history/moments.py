"""The days, months, quarters and years that an English question names, each as a period."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

from notebound.documents.dating.period import Period
from notebound.documents.text.periods import ENGLISH_MONTHS, Date, find_dates, find_years, quarters_in

_MONTH_ALONE = re.compile(rf"(?i)\b(?:{'|'.join(ENGLISH_MONTHS)})\b")
_LEADS_TO_A_MONTH = re.compile(r"(?i)\b(?:in|since|from|after|before|until|during|between|and|to|of|the) $")
_ISO_MONTH = re.compile(r"(?<![\w-])\d{4}-(?:0[1-9]|1[0-2])(?![\w-])")
_PART_OF_A_YEAR = re.compile(r"(?i)\b(?:Q[1-4]|(?:the )?\w+ quarter(?: of)?) $")
_RELATIVE = re.compile(
    r"(?i)\b(?:yesterday|(?<!the )(?P<which>this|last) (?P<unit>week|month|year)"
    r"|the (?:last|past) (?:(?P<count>\d{1,3}) )?(?P<units>day|week|month|year)s?)\b(?! of)"
)
_DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}


class Moment(NamedTuple):
    start: int
    end: int
    period: Period


def find_moments(text: str, known: Sequence[str], today: date | None = None) -> list[Moment]:
    """`known` are the documents' dates, in order. They settle a missing year, and 03/04/2025."""
    years = find_years(text)
    found = [
        *_relative(text, today or datetime.now().astimezone().date()),
        *(Moment(*month.span(), Period.of(month[0])) for month in _ISO_MONTH.finditer(text)),
    ]
    months = (
        month for month in _MONTH_ALONE.finditer(text) if _LEADS_TO_A_MONTH.search(text, 0, month.start())
    )
    alone = [
        Date(*m.span(), None, frozenset([(ENGLISH_MONTHS.index(m[0].title()) + 1, None)])) for m in months
    ]
    for each in [*find_dates(_with_capitals(text)), *alone]:
        # In "from March to June 2022" the year is for both.
        shared = (
            y for y in years if re.fullmatch(r" (?:and|to|until) [\w ,]{3,18}", text[each.end : y.start])
        )
        if when := _settled(each, each.year or next((min(y.numbers) for y in shared), None), known):
            found.append(Moment(each.start, each.end, Period.of(when)))
    for year in years:
        period = Period(f"{min(year.numbers)}-01-01", f"{max(year.numbers)}-12-31")
        part = _PART_OF_A_YEAR.search(text, 0, year.start)
        if part and (quarter := max(quarters_in(part[0]), default=0)):
            first, last = (Period.of(f"{period.first[:4]}-{3 * quarter - n:02}") for n in (2, 0))
            found.append(Moment(part.start(), year.end, Period(first.first, last.last)))
        found.append(Moment(year.start, year.end, period))
    kept: list[Moment] = []
    for moment in sorted(found, key=lambda moment: (moment.start, -moment.end)):
        kept += [moment] * (not kept or moment.start >= kept[-1].end)
    return kept


def _with_capitals(text: str) -> str:
    """People type "9 june". Only "may" is too often another word."""
    return _MONTH_ALONE.sub(lambda month: month[0] if month[0] == "may" else month[0].title(), text)


def _settled(asked: Date, year: int | None, known: Sequence[str]) -> str:
    """With no year, it is the latest such date that a document has, or else the last that has come round."""
    readings = []
    for number in [year] if year else range(int(known[0][:4]) - 1, int(known[-1][:4]) + 1) if known else ():
        for month, day in asked.days:
            with suppress(ValueError):
                readings.append(date(number, month, day or 1).isoformat()[: 10 if day else 7])
    had = [when for when in readings if any(each.startswith(when) for each in known)]
    if year:
        return (had or readings)[0] if len(had or readings) == 1 else ""
    return max(had or (when for when in readings if when <= known[-1]), default="")


def _relative(text: str, today: date) -> Iterator[Moment]:
    for found in _RELATIVE.finditer(text):
        back, unit = (found["which"] or "").lower() == "last", (found["unit"] or "").lower()
        if found["units"]:
            days = int(found["count"] or 1) * _DAYS[found["units"].lower()]
            period = Period((today - timedelta(days)).isoformat(), today.isoformat())
        elif unit == "week":
            monday = today - timedelta(today.weekday() + 7 * back)
            period = Period(monday.isoformat(), (monday + timedelta(6)).isoformat())
        elif unit == "month":
            period = Period.of((today - timedelta(today.day * back)).isoformat()[:7])
        else:
            period = Period.of(str(today.year - back) if unit else (today - timedelta(1)).isoformat())
        yield Moment(*found.span(), period)
