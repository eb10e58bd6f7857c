"""Cuts a passage into statements: sentences, each with the lines that it cannot be read without."""

import re

from msgspec import Struct

from notebound.library.passages import Passage
from notebound.library.sentences import LONGEST_LABEL, Span, is_label, is_row, split_sentences

_LONGEST_INTRODUCED = 400
_CODE = ("@", "$ ", ">>>")
_MARKUP = re.compile(r"#{1,6}\s|\.\.\s|```|[\W_]*$")
_WHOLE = re.compile(r"(?:[.!?。！？।؟:;][\"'”’»)\]*`]*(?:\[[^\]]*\]|:[\d ,–-]+)*|[\u0e00-\u0e7f])$")


class Statement(Struct, frozen=True):
    """`start` and `end` count from the start of the passage."""

    start: int
    end: int
    label: str = ""
    """The term, option or signature that it stands under."""
    opens: bool = False
    """Whether it is the first under its label or heading."""
    whole: bool = True
    """False for a fragment, such as a caption or a line of code."""


def split_statements(passage: Passage) -> list[Statement]:
    """Headings and markup are left out, unless the passage has nothing else."""
    text = passage.text
    spans = split_sentences(text)
    headings = {*passage.headings, passage.title}
    statements: list[Statement] = []
    label, label_start, opens = "", None, passage.start == 0
    index = 0
    while index < len(spans):
        start, end = spans[index]
        unit, line = text[start:end], _lines(text, spans[index])
        index += 1
        if _is_signature(unit, passage):
            label, label_start, opens = "", start, True
        elif line.strip("# ") in headings and not line.endswith("."):
            label, label_start, opens = "", None, True
        elif _MARKUP.match(unit) or unit == passage.headers:
            continue
        elif index < len(spans) and _labels(text, (start, end), spans[index]):
            label, label_start, opens = unit, start, True
        else:
            if unit.endswith((":", "：")):
                index = _past_introduced(text, spans, index)
            whole = _is_whole(unit) or is_row(unit)
            first = start if label_start is None else label_start
            statements.append(Statement(first, spans[index - 1][1], label, opens, whole))
            label_start, opens = None, opens and not whole and label_start is None
    worded = [(start, end) for start, end in spans if any(map(str.isalnum, text[start:end]))]
    return statements or [Statement(start, end, whole=False) for start, end in worded or spans]


def _lines(text: str, span: Span) -> str:
    """The whole lines on which the span stands."""
    end = text.find("\n", span[1])
    return text[text.rfind("\n", 0, span[0]) + 1 : end if end >= 0 else None]


def _is_whole(unit: str) -> bool:
    return bool(_WHOLE.search(unit[-24:]))


def _is_signature(unit: str, passage: Passage) -> bool:
    return unit.startswith(".. ") and unit.partition(":: ")[2].startswith(passage.headings[-1:])


def _labels(text: str, span: Span, following: Span) -> bool:
    """A short line labels the indented text below it, or the paragraph below it if it stands apart."""
    unit, line, below = text[slice(*span)], _lines(text, span), _lines(text, following)
    if line.strip() != unit or is_row(unit) or unit.startswith(_CODE):
        return False
    stands_apart = text[span[1] : following[0]] == "\n\n" and line == unit and not _is_whole(unit)
    is_short = len(unit) <= LONGEST_LABEL and unit[0] not in "-*•"
    return is_label(line, below) or (stands_apart and is_short and _is_whole(text[slice(*following)]))


def _past_introduced(text: str, spans: list[Span], index: int) -> int:
    """A colon introduces the next block, such as a list or an example. Returns the first unit after it."""
    start = spans[index - 1][0]
    first = index
    while index < len(spans) and spans[index][1] - start <= _LONGEST_INTRODUCED:
        after_gap = text.count("\n", spans[index - 1][1], spans[index][0]) > 1
        if (index > first and after_gap) or is_row(text[slice(*spans[index])]):
            break
        index += 1
    return index
