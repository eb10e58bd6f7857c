"""Whether a figure is of the period that a claim gives it: its year, and a quarter or the whole of it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from notebound.documents.tables.amounts import Amount
from notebound.documents.text.document import Document
from notebound.documents.text.periods import YEAR, find_dates, find_years, years_in
from notebound.documents.text.quantities import Quantity, quantities

_AGAINST = r"from|than|versus|vs\.?|against|over|since|compared (?:with|to)"
_BASE = re.compile(rf"\b(?:{_AGAINST}) (?:(?:the|fiscal|year|in|FY|an? \w+ of) ?){{0,3}}$", re.IGNORECASE)
_OF_THE_YEAR = re.compile(
    rf"(?:(?!\b(?:{_AGAINST}|and|to|but|while)\b)[^,;]|(?<=\d),(?= \d|$| $)){{0,60}}", re.IGNORECASE
)
_ANOTHER_YEAR = re.compile(r"\b(?:last|prior|previous|earlier|before|later|next|following)\b", re.IGNORECASE)
_FISCAL = re.compile(rf"(?i)\b(?:fiscal (?:year )?|FY ?)({YEAR})\b")
_AND = re.compile(r",? and |, ")
_YEARS_LISTED = re.compile(rf" (?:in|for|as of) [\w ,]{{0,20}}?{YEAR}(?:, {YEAR})*,? and {YEAR}")
_LENGTHS = {
    3: r"quarter|Q[1-4]|(?:the three|three(?=\smonths\send))\smonths|1[234]\sweeks\sended",
    6: r"first[- ]half|half[- ]year|(?:(?:the|first) six|six(?=\smonths\send))\smonths|2[46]\sweeks\sended",
    9: r"(?:(?:the|first) nine|nine(?=\smonths\send))\smonths|3[69]\sweeks\sended",
    12: r"(?:full|whole)[- ]year|(?:for|over|during|in) the year"
    r"|(?:years?|twelve months|5[23]\sweeks)\sended",
}
_OF_TIME = re.compile(r"(?i)\b(?:sec|min|hour|hr|day|week|month|year|yr|age[ds]?\b)")
_NEAR = 20
_BOTH_LENGTHS = re.compile(r"(?i)\bthree and (?=(?:six|nine) months)")
_AT_A_TIME = re.compile(
    r"(?i)\b(?:as of|end of|ended (?:the|with)|(?:year|quarter)[- ]end|(?:a|per|each) quarter)\b"
)


@dataclass(frozen=True)
class Period:
    years: frozenset[int] = frozenset()
    months: int = 0
    """Its length, or 0 where that is not said."""
    is_fiscal: bool = False

    def within(self, outer: "Period") -> "Period":
        """With what it leaves unsaid taken from the outer one."""
        dated = self if self.years else outer
        return Period(dated.years, self.months or dated.months, dated.is_fiscal)


def period_of(text: str) -> Period:
    """Years that it only compares with are left out. A fiscal year with no more said is the whole of it."""
    years = [year.numbers for year in find_years(text) if not is_compared_with(text, year.start)]
    lengths = [months for months, words in _LENGTHS.items() if re.search(rf"(?i)\b(?:{words})\b", text)]
    is_fiscal = any(not is_compared_with(text, found.start()) for found in _FISCAL.finditer(text))
    lengths = [] if _AT_A_TIME.search(text) else lengths or [12] * is_fiscal
    return Period(frozenset().union(*years), lengths[0] if len(lengths) == 1 else 0, is_fiscal)


def is_compared_with(text: str, start: int) -> bool:
    """Whether the figure or the year that starts here is the base of a comparison."""
    return bool(_BASE.search(text, max(start - 50, 0), start))


def is_in_turn(words: str, figures: Sequence[Quantity]) -> bool:
    """Whether it says "respectively", or means it: "$5 and $6 in 2018 and 2019"."""
    after = words[figures[-1].end :] if len(figures) > 1 else ""
    are_listed = all(_AND.fullmatch(words, one.end, other.start) for one, other in pairwise(figures))
    return "respectively" in words or bool(are_listed and _YEARS_LISTED.match(after))


def years_of(
    words: str, figures: Sequence[Quantity], unsaid: frozenset[int] = frozenset()
) -> list[frozenset[int]]:
    """For each figure, the years that it is said to be of. Empty where that is not plain."""
    years = [year for year in find_years(words) if not any(f.start <= year.start < f.end for f in figures)]
    if is_in_turn(words, figures):
        same = len(years) == len(figures)
        return [year.numbers for year in years] if same else [frozenset()] * len(figures)
    years = [year for year in years if not is_compared_with(words, year.start)]
    found: list[frozenset[int]] = []
    standing = unsaid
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
        elif is_compared_with(words, figure.start) or _ANOTHER_YEAR.search(words, previous, following):
            found.append(frozenset())
        else:
            found.append(standing)
    return found


def length_fault(months: int, source: str) -> str:
    """`source` is a column's header, or a figure's sentence or heading."""
    given = period_of(source).months
    if not (months and given) or months == given:
        return ""
    return f"the source gives that figure for {_length(given)}, not for {_length(months)}"


def length_in_turn(quoted: Quantity, sentence: str) -> str:
    """Of "$2 and $5 in the second quarter and first six months", the words that go with this figure."""
    sentence = _BOTH_LENGTHS.sub("quarter and the ", sentence)
    found = (re.search(rf"(?i)\b(?:{words})\b", sentence) for words in _LENGTHS.values())
    lengths = sorted(filter(None, found), key=lambda length: length.start())
    for pair in pairwise(quantities(sentence)) if len(lengths) == 2 else ():
        is_ours = [figure.values == quoted.values for figure in pair]
        if sum(is_ours) == 1 and _AND.fullmatch(sentence, pair[0].end, pair[1].start):
            return lengths[is_ours.index(True)][0]
    return ""


def year_fault(years: frozenset[int], named: frozenset[int], quoted: Quantity, sentence: str) -> str:
    """In "15.6%, compared to 37.9% in 2021", the second figure is of 2021 and the first is not.

    `years` are those that the claim gives the figure. Unless it has `named` them, they are its heading's.
    """
    figures = [figure for figure in quantities(sentence) if not (figure.is_bare and years_in(figure.text))]
    dated = list(zip(figures, years_of(sentence, figures), strict=True))
    same = [(figure, own) for figure, own in dated if figure.values == quoted.values]
    if not years or len(same) != 1:
        return ""
    figure, own = same[0]
    if own:
        is_plain = is_compared_with(sentence, figure.start) or (
            is_in_turn(sentence, figures) and years <= named | years_in(sentence)
        )
        return f"the source gives that figure for {max(own)}" if is_plain and not years & own else ""
    bases = [
        own for other, own in dated if is_compared_with(sentence, other.start) and other.start > figure.start
    ]
    is_the_base = years <= named and years in bases and not is_compared_with(sentence, figure.start)
    return f"the source compares that figure with {max(years)}" if is_the_base else ""


def is_no_length(figure: Quantity, amount: Amount, text: str) -> bool:
    """The 1 of "April 1" does not bear out "one year", nor "two copies" "two weeks"."""
    held = amount.quantity
    if not (figure.unit and figure.unit[0] in ("time", "months") and held.is_bare) or amount.header:
        return False
    return not _OF_TIME.search(text, max(held.start - _NEAR, 0), held.end + _NEAR)


def fiscal_lag(document: Document, amounts: Sequence[Amount]) -> int:
    """What to add to a fiscal year to get its column's: fiscal 2022 may be headed "January 28, 2023"."""
    latest = max((year for a in amounts if find_dates(a.header) for year in a.years), default=0)
    own = latest and _fiscal_year(document.title, document.text)
    return latest - own if own and abs(latest - own) == 1 else 0


def in_calendar_years(words: str, lag: int) -> str:
    return _FISCAL.sub(lambda year: year[0].replace(year[1], str(int(year[1]) + lag)), words)


@lru_cache(maxsize=8)
def _fiscal_year(title: str, text: str) -> int:
    """The one that a document reports on. It names the year before as often."""
    named = Counter(_FISCAL.findall(title) or _FISCAL.findall(text)).most_common(2)
    return max((max(years_in(year)) for year, count in named if count >= named[0][1] / 3), default=0)


def _length(months: int) -> str:
    return {3: "a quarter", 12: "a whole year"}.get(months, f"{months} months")
