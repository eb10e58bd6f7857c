"""Cuts a passage into statements: sentences, each with the lines that it cannot be read without."""

import re

from msgspec import Struct

from notebound.documents.text.markup import Unit, split_units
from notebound.documents.text.passages import Passage
from notebound.documents.text.sentences import LONGEST_LABEL, Span, is_label, is_row, split_sentences

_LONGEST_INTRODUCED = 450
_FARTHEST_LABEL = 250
_LONGEST_SIGNATURE = 120
_BULLETS = ("* ", "- ", "• ")
_CODE = ("@", "$ ", ">>>")
_CALL = re.compile(r"(?:\w+ )?[\w.]+ ?\(")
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
    shows: bool = False
    """Whether it holds an example or a list."""
    own_start: int = 0
    """Where it starts without its label."""


def split_statements(passage: Passage) -> list[Statement]:
    """Headings and markup are left out, unless the passage has nothing else."""
    text = passage.text
    units = split_units(text)
    headings = {*passage.headings, passage.title}
    statements: list[Statement] = []
    label, label_start, opens = "", None, passage.start == 0
    index = 0
    while index < len(units):
        (start, end), kind = units[index]
        unit, line = text[start:end], _lines(text, (start, end))
        index += 1
        if _is_signature(unit, passage):
            label, label_start, opens = "", start, True
            index = _past_signature(text, units, index)
        elif line.strip("# ") in headings and not line.endswith("."):
            label, label_start, opens = "", None, True
        elif kind == "prose" and (_MARKUP.match(unit) or unit == passage.headers):
            continue
        elif kind == "prose" and index < len(units) and _labels(text, (start, end), units[index][0]):
            label, label_start, opens = unit, start, True
        else:
            if kind == "prose" and unit.endswith((":", "：")):
                index = _past_introduced(text, units, index)
            whole = kind == "prose" and (_is_whole(unit) or is_row(unit))
            first = start if label_start is None or start - label_start > _FARTHEST_LABEL else label_start
            (_, last), last_kind = units[index - 1]
            shows = last_kind == "code" or last > end
            statements.append(Statement(first, last, label, opens, whole, shows, start))
            is_preamble = not whole or unit.startswith(_BULLETS)
            label_start, opens = None, opens and is_preamble and label_start is None
    if statements:
        return statements
    spans = split_sentences(text)
    worded = [(start, end) for start, end in spans if any(map(str.isalnum, text[start:end]))]
    return [Statement(start, end, whole=False, own_start=start) for start, end in worded or spans]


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
    is_short = len(unit) <= (_LONGEST_SIGNATURE if _CALL.match(unit) else LONGEST_LABEL)
    is_short = is_short and not unit.startswith(_BULLETS)
    return is_label(line, below) or (stands_apart and is_short and _is_whole(text[slice(*following)]))


def _past_signature(text: str, units: list[Unit], index: int) -> int:
    """Further signatures and options may stand on the lines below it."""
    gap = text.find("\n\n", units[index - 1][0][1])
    while index < len(units) and units[index][0][1] <= gap and not _is_whole(text[slice(*units[index][0])]):
        index += 1
    return index


def _past_introduced(text: str, units: list[Unit], index: int) -> int:
    """A colon introduces the next block, such as a list or an example. Returns the first unit after it."""
    start = units[index - 1][0][0]
    first = index
    while index < len(units) and units[index][0][1] - start <= _LONGEST_INTRODUCED:
        span, kind = units[index]
        after_gap = text.count("\n", units[index - 1][0][1], span[0]) > 1
        if (index > first and after_gap) or (kind == "prose" and is_row(text[slice(*span)])):
            break
        index += 1
    return index
