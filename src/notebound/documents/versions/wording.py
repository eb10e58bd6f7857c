"""The words that differ between two versions of a clause, and what kind of difference that is."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from notebound.documents.text.periods import MONTHS, Date, Year, find_dates, find_years
from notebound.documents.text.quantities import CURRENCIES, POWERS, WORDS, quantities
from notebound.documents.versions.clauses import Word
from notebound.documents.versions.references import Renumbering, references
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
_BETWEEN_SENTENCES = re.compile(r"(?:[.:;] )?(?:(\d\d?(?:\.\d\d?)+)(?: \.)?|(\d\d?) \.) [A-Z]\w*")
_SHOWN_IN_A_GAP = re.compile(r"[\s*]+([-–—]|\(\w+\))[\s*]+")
_GAP = re.compile(r"^(?: (?:[-–—|]|\(\w+\)) | |)")
_OPPOSITE = ("non", "un", "in", "ir", "im", "il", "dis")


class Piece(Struct, frozen=True):
    """The pieces of a change, joined, are its text with both the old words and the new."""

    kind: Literal["same", "removed", "added"]
    text: str


class Edit(Struct, frozen=True):
    old: slice
    new: slice


def edits_of(
    old: Sequence[Word], new: Sequence[Word], renumbering: Renumbering, labels: Collection[str]
) -> list[Edit]:
    """`labels` are the numbers that only one version's layout showed to be a clause's."""
    was, now = [word.key for word in old], [word.key for word in new]
    pairs = common(was, now) if was != now else list(enumerate(range(len(now))))
    same = [(one, other) for one, other in pairs if _is_the_same(old[one], new[other])]
    if len(same) == len(old) == len(new):
        return []
    referring = references(was)
    edits: list[Edit] = []
    for (top, left), (bottom, right) in pairwise([(-1, -1), *same, (len(old), len(new))]):
        gone, come = old[top + 1 : bottom], new[left + 1 : right]
        around = was[max(top, 0) : bottom + 1] if gone else now[max(left, 0) : right + 1]
        if _differ_in_spaces(gone, come) or (not (gone and come) and _is_label(around, labels)):
            continue
        if len(gone) == len(come) and all(
            renumbering.explains(referring.get(at), one.key, other.key)
            for at, (one, other) in enumerate(zip(gone, come, strict=True), top + 1)
        ):
            continue
        if edits and edits[-1].old.stop == top and edits[-1].new.stop == left and len(was[top]) <= 3:
            last = edits.pop()  # One small word in common is chance.
            top, left = last.old.start - 1, last.new.start - 1
        edits.append(Edit(slice(top + 1, bottom), slice(left + 1, right)))
    return edits


def _is_the_same(old: Word, new: Word) -> bool:
    """Equal letters are not enough: "re-sign" is not "resign", and a debit is no credit."""
    return {old.hyphen, new.hyphen} != {"", "-"} and not _changes_column(old, new)


def _changes_column(old: Word, new: Word) -> bool:
    return bool(old.column and new.column and old.column.is_other_than(new.column))


def _differ_in_spaces(gone: Sequence[Word], come: Sequence[Word]) -> bool:
    """A PDF may lose or add one inside a word, but "not able" is never taken for "notable"."""
    words = [*gone, *come]
    return (
        len(gone) != len(come)
        and "".join(word.key for word in gone) == "".join(word.key for word in come)
        and any(word.hyphen == "?" for word in words)
        and not any(word.key[0].isdigit() or _NEGATION.fullmatch(word.key) for word in words)
    )


def _is_label(keys: list[str], labels: Collection[str]) -> bool:
    """Of words with one on each side."""
    found = _BETWEEN_SENTENCES.fullmatch(" ".join(keys))
    return found is not None and (found[1] or found[2]) in labels


def with_columns(edits: list[Edit], words: tuple[Sequence[Word], ...], shown: tuple[list[str], ...]) -> None:
    """Names both columns where words went from one to another, or the change could not be seen."""
    (old, new), (was, now) = words, shown
    for edit in edits:
        gone, come = old[edit.old], new[edit.new]
        if (
            gone
            and come
            and (one := gone[-1].column)
            and (other := come[-1].column)
            and one.is_other_than(other)
        ):
            was[edit.old.stop - 1] += f" ({one.name_beside(other)})"
            now[edit.new.stop - 1] += f" ({other.name_beside(one)})"


def pieces_of(edits: list[Edit], old: list[str], new: list[str]) -> Iterator[Piece]:
    """`old` and `new` are as `printed` gives them. A space that only one version has goes with its words."""
    after, position = "", 0
    for edit in edits:
        # Each version's words with the gaps on both sides, which are one gap where it has no words.
        gone = "".join(old[edit.old]) + _gap(old, edit.old.stop)
        come = "".join(new[edit.new]) + _gap(new, edit.new.stop)
        before = _shared(
            gone or come * (edit.old.start == len(old)), come or gone * (edit.new.start == len(new))
        )
        same = "".join(new[position : edit.new.start]).removeprefix(_gap(new, position))
        yield Piece("same", after + same + before)
        after, position = _shared(gone[::-1], come[::-1]), edit.new.stop
        for piece in (Piece("removed", gone), Piece("added", come)):
            text = piece.text.lstrip(" |") if before else piece.text
            yield Piece(piece.kind, text.rstrip(" |") if after else text)
    yield Piece("same", after + "".join(new[position:]).removeprefix(_gap(new, position)))


def _gap(printed: list[str], at: int) -> str:
    """What stands before a word."""
    return str(_GAP.findall(printed[at])[0]) if at < len(printed) else ""


def _shared(one: str, other: str) -> str:
    """The gap that both begin with."""
    return next((gap for gap in (" | ", " ") if one.startswith(gap) and other.startswith(gap)), "")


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
        "figure": old_figures != new_figures or _moves_a_figure(old, new, edits),
        "date": old_dates != new_dates,
        "negation": is_reversed or any(map(_NEGATION.fullmatch, gone | come)),
        "obligation": _all_of(_OBLIGATION, was) != _all_of(_OBLIGATION, now),
    }
    return [flag for flag, is_found in found.items() if is_found]


def _moves_a_figure(old: Sequence[Word], new: Sequence[Word], edits: list[Edit]) -> bool:
    return any(
        one.key[0].isdigit() and _changes_column(one, other)
        for edit in edits
        for one, other in zip(old[edit.old], new[edit.new], strict=False)
    )


def _spaced(words: Sequence[Word]) -> str:
    """Without the numbers that refer to clauses."""
    referring = references([word.key for word in words])
    return "".join(
        " " * (not at or word.start > words[at - 1].end) + ("§" if at in referring else word.key)
        for at, word in enumerate(words)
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
