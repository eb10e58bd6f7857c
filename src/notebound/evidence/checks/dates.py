"""Whether a claim's dates are its quotes'."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from notebound.documents.text.periods import Date, find_dates, find_years, years_in
from notebound.evidence.checks.claims import Claim, Quoted
from notebound.evidence.values import Unverified

NOT_A_DATE = "a date that is not in the cited quotes"


def date_doubts(claim: Claim, words: str, quotes: Sequence[Quoted]) -> Iterator[Unverified]:
    """A quote that gives a date must give the claim's. One that gives none may lean on its document."""
    dates, years = find_dates(words), find_years(words)
    if not (dates or years):
        return
    near = " ; ".join(f"{quoted.sentences} ; {quoted.setting}" for quoted in quotes)
    written = [date for quoted in quotes for date in find_dates(quoted.citation.date or "")]
    own = [date for date in dates if date.year and any(map(date.fits, written))]  # The day it was said.
    dates = [date for date in dates if date not in own]
    years = [year for year in years if not any(date.start <= year.start < date.end for date in own)]
    far = [claim.grounds.told, *(text for quoted in quotes for text in (quoted.names, quoted.document.text))]
    near_years, near_dates = years_in(near), find_dates(near)
    agrees = any(year.numbers & near_years for year in years)
    is_dated = any(years_in(q.sentences) or any(amount.years for amount in q.amounts) for q in quotes)
    for year in years:
        is_a_figure = any(min(year.numbers) in a.quantity.values for q in quotes for a in q.amounts)
        if re.match(r"['’]?s\b", words[year.end :]):
            continue  # A decade.
        may_lean = agrees or not is_dated
        if not (year.numbers & near_years or is_a_figure or (may_lean and _any_year(year.numbers, far))):
            yield claim.doubt(NOT_A_DATE, words[year.start : year.end])
    agrees = any(date.fits(other) for date in dates for other in near_dates)
    for date in dates:
        others = near_dates
        if agrees or not near_dates:
            others = [*near_dates, *(other for text in far for other in _dates_of(text))]
        if not any(map(date.fits, others)) and not _is_said_apart(words[date.start : date.end], near):
            yield claim.doubt(NOT_A_DATE, words[date.start : date.end])


def _any_year(numbers: frozenset[int], texts: list[str]) -> bool:
    return any(re.search(rf"(?<![\d.,]){number}(?![.,]?\d)", text) for number in numbers for text in texts)


@lru_cache(maxsize=4)
def _dates_of(text: str) -> list[Date]:
    return find_dates(text)


def _is_said_apart(date: str, near: str) -> bool:
    """As in "from 5 to 9 May", in a table's headers, or in a language whose months are not known."""
    parts = re.findall(r"\d+|(?<![^\W_])[^\W\d]{3}", date)
    parts = [part for part in parts if part not in ("the", "day") and (len(part) < 4 or len(parts) == 1)]
    is_whole = len(parts) > 1 and date[-4:].isdigit()
    return not is_whole and all(re.search(rf"(?<!\d){part}(?!\d)", near, re.IGNORECASE) for part in parts)
