"""The ways to write a day."""

from collections.abc import Iterator

from notebound.answering.understand.wording import Word
from notebound.documents.text.periods import ENGLISH_MONTHS, find_dates
from notebound.documents.text.terms import analyse

_MOST_DATES = 4
_ENDINGS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


def respelt_days(text: str, language: str) -> Iterator[tuple[Word, str]]:
    """Each day of the text, with each other spelling. One that can be read as another day is left out."""
    for date in find_dates(text)[:_MOST_DATES]:
        days = [(month, day) for month, day in date.days if day and 0 < month <= len(ENGLISH_MONTHS)]
        if len(days) != 1:
            continue
        (month, day), year, typed = days[0], date.year or "", text[date.start : date.end]
        word = Word(typed, date.start, date.end, tuple(analyse(typed, language)), language)
        for name in dict.fromkeys([ENGLISH_MONTHS[month - 1], ENGLISH_MONTHS[month - 1][:3]]):
            for number in dict.fromkeys([f"{day}", f"{day:02}", f"{day}{_ENDINGS.get(day, 'th')}"]):
                yield from (
                    (word, f"{order} {year}".strip()) for order in (f"{number} {name}", f"{name} {number}")
                )
        if year:
            yield word, f"{year}-{month:02}-{day:02}"
        if year and (day > len(ENGLISH_MONTHS) or day == month):
            for a, b in ((day, month), (month, day)):
                yield from ((word, each) for each in {f"{a}/{b}/{year}", f"{a:02}/{b:02}/{year}"})
