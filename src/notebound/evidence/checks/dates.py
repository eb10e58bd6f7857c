"""Whether a claim's dates are its quotes', and which year each of its figures is said to be of."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from notebound.documents.text.periods import Date, find_dates, find_years, years_in
from notebound.documents.text.quantities import Quantity
from notebound.evidence.checks.claims import Claim, Quoted
from notebound.evidence.values import Unverified

NOT_A_DATE = "a date that is not in the cited quotes"
_AGAINST = r"from|than|versus|vs\.?|against|over|since|compared (?:with|to)"
_BASE = re.compile(rf"\b(?:{_AGAINST}) (?:(?:the|fiscal|year|in|FY) ?){{0,3}}$", re.IGNORECASE)
_OF_THE_YEAR = re.compile(
    rf"(?:(?!\b(?:{_AGAINST}|and|to|but|while)\b)[^,;]|(?<=\d),(?= \d|$| $)){{0,60}}", re.IGNORECASE
)
_ANOTHER_YEAR = re.compile(r"\b(?:last|prior|previous|earlier|before|later|next|following)\b", re.IGNORECASE)


def date_doubts(claim: Claim, words: str, quotes: Sequence[Quoted]) -> Iterator[Unverified]:
    """A quote that gives a date must give the claim's. One that gives none may lean on its document."""
    dates, years = find_dates(words), find_years(words)
    if not (dates or years):
        return
    near = " ; ".join(f"{quoted.sentences} ; {quoted.setting}" for quoted in quotes)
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


def years_of(words: str, figures: Sequence[Quantity]) -> list[frozenset[int]]:
    """For each figure, the years that it is said to be of. Empty where that is not plain."""
    years = [year for year in find_years(words) if not any(f.start <= year.start < f.end for f in figures)]
    if "respectively" in words:
        same = len(years) == len(figures)
        return [year.numbers for year in years] if same else [frozenset()] * len(figures)
    years = [year for year in years if not _BASE.search(words, max(year.start - 50, 0), year.start)]
    found: list[frozenset[int]] = []
    standing: frozenset[int] = frozenset()
    for at, figure in enumerate(figures):
        previous = figures[at - 1].end if at else 0
        following = figures[at + 1].start if at + 1 < len(figures) else len(words)
        before = [year for year in years if previous <= year.start < figure.start]
        standing = frozenset().union(*(year.numbers for year in before)) or standing
        after = [year for year in years if figure.end <= year.start < following]
        if after and _OF_THE_YEAR.fullmatch(words, figure.end, after[0].start):
            years.remove(after[0])
            is_a_span = len(after) > 1 and following == len(words)
            found.append(frozenset().union(*(year.numbers for year in after[: 2 if is_a_span else 1])))
        elif _BASE.search(words, max(figure.start - 50, 0), figure.start) or _ANOTHER_YEAR.search(
            words, previous, following
        ):
            found.append(frozenset())
        else:
            found.append(standing)
    return found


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
