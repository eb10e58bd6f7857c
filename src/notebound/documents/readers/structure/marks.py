"""What the finders of structure share."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from notebound.documents.text.document import Heading

_SMALL_WORD = re.compile(
    "..?|about|after|against|among|and|before|between|but|during|etc|for|from|into|nor|not|off|onto|other|out"
    "|over|per|than|that|the|this|through|under|upon|versus|via|when|with|within|without"
)
_NO_LETTER = re.compile(r"[\W_]+")
_WORD = re.compile(r"[^\W\d_][\w'’-]*")


class Look(NamedTuple):
    """How a line is set. `size` is relative to the body text."""

    size: float = 1.0
    bold: bool = False
    italic: bool = False


class Mark(Struct):
    """Where a section or a clause starts."""

    start: int
    title: str
    look: Look = Look()
    printed: str = ""
    """Its number as it stands there: "Article IV.", "7.2", "(b)"."""
    style: str = ""
    """What the numbers of one series share: "article", "1.1", "(a)"."""
    number: tuple[int, ...] = ()
    series: int = -1
    """The offset of the first of its series."""
    is_last: bool = True
    given: Heading | None = None
    """The heading that the format itself marks here."""


class Spans:
    """Stretches of a text, merged and in order."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        merged: list[tuple[int, int]] = []
        for start, end in sorted(spans):
            if merged and start <= merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        self.spans = tuple(merged)
        self._starts = [start for start, _ in merged]

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._starts, offset)
        return index > 0 and offset < self.spans[index - 1][1]


def is_title_case(text: str) -> bool:
    """Capitals throughout count too."""
    words = _WORD.findall(text)
    starts_well = bool(words) and not words[0].islower()
    return starts_well and all(not w.islower() or _SMALL_WORD.fullmatch(w) for w in words)


def letters(text: str) -> str:
    """What stays the same however a title is spaced, capitalised and punctuated."""
    return _NO_LETTER.sub("", text.casefold())
