"""The words that differ between two versions of a clause, and what kind of difference that is."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from notebound.documents.text.periods import MONTHS
from notebound.documents.text.quantities import CURRENCIES, POWERS, WORDS
from notebound.documents.versions.clauses import Word, is_reference
from notebound.documents.versions.sequences import common

Flag = Literal["figure", "date", "negation", "obligation"]

_MONTH = "|".join(MONTHS)
_DAY = r"\d{1,2}(?: (?:st|nd|rd|th))?"
_DATE = re.compile(
    rf"\b(?:{_DAY} (?:day )?(?:of )?(?:{_MONTH})(?:(?: ,)? \d{{4}})?"
    rf"|(?:{_MONTH})(?: \.)? (?:{_DAY}(?: ,)? )?\d{{4}}"
    rf"|(?:{_MONTH}) {_DAY}|(?!May|MAY)(?:{_MONTH})|\d{{1,4}}(?: [/-] |\.)\d\d?(?: [/-] |\.)\d{{2,4}}"
    r"|(?<![$€£] )(?:19|20)\d\d|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)\b(?![.,]\d)",
)
_SPELT = "|".join(WORDS)
_SIGN = "|".join(re.escape(name) for name in CURRENCIES if not name.isalpha())
_MEASURE = "|".join(name for name in (*POWERS, *CURRENCIES) if len(name) > 2 and name.isalpha())
_FIGURE = re.compile(
    rf"(?i)(?:(?:-|{_SIGN}) )*\b\d[\d.,]*\b|{_SIGN}|%|\b(?:(?:{_SPELT}){{1,2}}|{_MEASURE}|half|twice|percent"
    r"|(?:business |working |calendar )?(?:hour|day|week|month|year)s?)\b"
)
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
    was, now = (" ".join(word.key for word in words) for words in (old, new))
    gone = {word.key.lower() for edit in edits for word in old[edit.old]}
    come = {word.key.lower() for edit in edits for word in new[edit.new]}
    is_reversed = any(
        start + word in others
        for words, others in ((gone, come), (come, gone))
        for word in words
        for start in _OPPOSITE
        if len(word) > 3
    )

    def differ(pattern: re.Pattern[str], one: str, other: str) -> bool:
        return list(map(str.lower, pattern.findall(one))) != list(map(str.lower, pattern.findall(other)))

    found: dict[Flag, bool] = {
        "figure": differ(_FIGURE, _DATE.sub("", was), _DATE.sub("", now)),
        "date": differ(_DATE, was, now),
        "negation": is_reversed or any(map(_NEGATION.fullmatch, gone | come)),
        "obligation": differ(_OBLIGATION, was, now),
    }
    return [flag for flag, is_found in found.items() if is_found]
