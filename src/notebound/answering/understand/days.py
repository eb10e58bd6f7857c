"""The ways to write a day."""

from collections.abc import Iterator

from notebound.answering.understand.wording import Word
from notebound.documents.text.periods import ENGLISH_MONTHS, find_dates
from notebound.documents.text.terms import analyse

_MOST_DATES = 4
_ENDINGS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


def respelt_days(text: str, language: str) -> Iterator[tuple[Word, str]]:
    """Each day of the text, with each spelling that has other words than its own."""
    for date in find_dates(text)[:_MOST_DATES]:
        days = [(month, day) for month, day in date.days if day and 0 < month <= len(ENGLISH_MONTHS)]
        typed = text[date.start : date.end]
        word = Word(typed, date.start, date.end, tuple(analyse(typed, language)), language)
        for other in dict.fromkeys(_spellings(date.year, *days[0]) if len(days) == 1 else ()):
            if set(analyse(other, language)) != set(word.terms):
                yield word, other


def _spellings(year: int | None, month: int, day: int) -> Iterator[str]:
    """Not 03/04/2025, which may be another day."""
    for name in (ENGLISH_MONTHS[month - 1], ENGLISH_MONTHS[month - 1][:3]):
        for number in (f"{day}", f"{day:02}", f"{day}{_ENDINGS.get(day, 'th')}"):
            yield from (f"{words} {year or ''}".strip() for words in (f"{number} {name}", f"{name} {number}"))
    if year:
        yield f"{year}-{month:02}-{day:02}"
    if year and (day > len(ENGLISH_MONTHS) or day == month):
        for first, second in ((day, month), (month, day)):
            yield from (f"{first}/{second}/{year}", f"{first:02}/{second:02}/{year}")
