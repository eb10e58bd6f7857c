"""The words that differ between two versions of a clause, and what kind of difference that is."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from notebound.documents.text.periods import MONTHS, Date, Year, find_dates, find_years
from notebound.documents.text.quantities import CURRENCIES, POWERS, WORDS, quantities
from notebound.documents.versions.clauses import Word, is_reference
from notebound.documents.versions.sequences import common

Flag = Literal["figure", "date", "negation", "obligation"]

_WEEKDAYS = "(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_DAY_OR_MONTH = re.compile(rf"\b(?!May|MAY)(?:{'|'.join(MONTHS)}|{_WEEKDAYS})\b")
_MEASURES = "|".join(name for name in (*WORDS, *POWERS, *CURRENCIES) if len(name) > 2 and name.isalpha())
_MEASURE = re.compile(
    rf"(?i)\b(?:{_MEASURES}|half|twice|(?:business |working |calendar )?(?:hour|day|week|month|year)s?)\b"
)
"""Words that change an amount even where they are no part of a figure, as in "per month"."""
_NEGATION = re.compile(r"(?i)\b(?:not?|never|nor|neither|none|nothing|without|cannot|except|unless|\w+n't)\b")
_OBLIGATION = re.compile(r"\b(?:shall|must|may|will|should|SHALL|MUST|MAY|WILL)\b")
_BETWEEN_SENTENCES = re.compile(r"(?:[.:;] )?(?:\d\d?(?:\.\d\d?)+(?: \.)?|\d\d? \.) [A-Z]\w*")
_SHOWN_IN_A_GAP = re.compile(r"[\s*]+([-–—]|\(\w+\))[\s*]+")
_OPPOSITE = ("non", "un", "in", "ir", "im", "il", "dis")
_REACH_OF_A_REFERENCE = 6


class Piece(Struct, frozen=True):
    """The pieces of a change, joined, are its text with both the old words and the new."""

    kind: Literal["same", "removed", "added"]
    text: str


class Edit(Struct, frozen=True):
    old: slice
    new: slice


def edits_of(old: Sequence[Word], new: Sequence[Word], renumbered: Collection[tuple[str, str]]) -> list[Edit]:
    """`renumbered` has the old and the new number of each clause. A reference may follow its clause."""
    was, now = [word.key for word in old], [word.key for word in new]
    edits: list[Edit] = []
    for (top, left), (bottom, right) in pairwise([(-1, -1), *common(was, now), (len(old), len(new))]):
        gone, come = was[top + 1 : bottom], now[left + 1 : right]
        refers = any(map(is_reference, was[max(top + 1 - _REACH_OF_A_REFERENCE, 0) : top + 1]))
        if "".join(gone) == "".join(come) and not any(key[0].isdigit() for key in gone):
            continue  # Nothing, or a space that a converter lost.
        if not (gone and come) and _is_label(
            was[max(top, 0) : bottom + 1] if gone else now[max(left, 0) : right + 1]
        ):
            continue
        if refers and ("".join(gone), "".join(come)) in renumbered:
            continue
        if edits and edits[-1].old.stop == top and edits[-1].new.stop == left and len(was[top]) <= 3:
            last = edits.pop()  # One small word in common is chance.
            top, left = last.old.start - 1, last.new.start - 1
        edits.append(Edit(slice(top + 1, bottom), slice(left + 1, right)))
    return edits


def _is_label(keys: list[str]) -> bool:
    """Of words with one on each side: a clause's number that only one version's layout showed as such."""
    return bool(_BETWEEN_SENTENCES.fullmatch(" ".join(keys)))


def pieces_of(edits: list[Edit], old: list[str], new: list[str]) -> Iterator[Piece]:
    """`old` and `new` are the words as `printed` gives them."""
    position = 0
    for edit in edits:
        gone, come = "".join(old[edit.old]), "".join(new[edit.new])
        space = " " * (gone or come).startswith(" ")
        yield Piece("same", "".join(new[position : edit.new.start]) + space)
        yield Piece("removed", gone.strip())
        yield Piece("added", come.strip())
        position = edit.new.stop
    yield Piece("same", "".join(new[position:]))


def printed(text: str, words: Sequence[Word]) -> list[str]:
    """Each word as the document has it, with what stands before it."""
    gaps = ["", *(text[before.end : word.start] for before, word in pairwise(words))]
    return [
        _shown(gap) + "".join(text[word.start : word.end].split())
        for gap, word in zip(gaps, words, strict=False)
    ]


def _shown(gap: str) -> str:
    """A bar, dash or item's letter is not compared, but the sentence needs it."""
    if found := _SHOWN_IN_A_GAP.fullmatch(gap):
        return f" {found[1]} "
    if gap == "_":  # As in max_load.
        return gap
    return " | " if "|" in gap and "\n" not in gap else " " * any(map(str.isspace, gap))


def flags_of(old: Sequence[Word], new: Sequence[Word], edits: list[Edit]) -> list[Flag]:
    was, now = _spaced(old), _spaced(new)
    (old_dates, old_figures), (new_dates, new_figures) = _dates_and_figures(was), _dates_and_figures(now)
    gone = {word.key.lower() for edit in edits for word in old[edit.old]}
    come = {word.key.lower() for edit in edits for word in new[edit.new]}
    is_reversed = any(
        start + word in others
        for words, others in ((gone, come), (come, gone))
        for word in words
        for start in _OPPOSITE
        if len(word) > 3
    )
    found: dict[Flag, bool] = {
        "figure": old_figures != new_figures,
        "date": old_dates != new_dates,
        "negation": is_reversed or any(map(_NEGATION.fullmatch, gone | come)),
        "obligation": _all_of(_OBLIGATION, was) != _all_of(_OBLIGATION, now),
    }
    return [flag for flag, is_found in found.items() if is_found]


def _spaced(words: Sequence[Word]) -> str:
    return "".join(
        " " * (not at or word.start > words[at - 1].end) + word.key for at, word in enumerate(words)
    )


def _dates_and_figures(text: str) -> tuple[list[object], list[object]]:
    """What they mean, however they are spelt. A date's digits are no figure."""
    dates = find_dates(text)
    text = _without(text, dates)
    years = find_years(text)
    text = _without(text, years)
    found = quantities(re.sub(r"\d+[A-Za-z]{5,}", "", text))  # 24seven is a name.
    figures = [(q.values, q.power, q.percent, q.currency, q.unit, q.sign) for q in found]
    named = [*((date.year, date.days) for date in dates), *(year.numbers for year in years)]
    return [*named, *_all_of(_DAY_OR_MONTH, text)], [*figures, *_all_of(_MEASURE, text)]


def _without(text: str, found: Sequence[Date | Year]) -> str:
    edges = [0, *(edge for each in found for edge in (each.start, each.end)), len(text)]
    return " ; ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _all_of(pattern: re.Pattern[str], text: str) -> list[str]:
    return [words.lower() for words in pattern.findall(text)]
