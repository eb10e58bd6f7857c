"""Cuts a passage into statements: sentences, each with the lines that it cannot be read without."""

import re

from msgspec import Struct

from notebound.library.passages import Passage
from notebound.library.sentences import Span, is_label, is_row, split_sentences

_LONGEST_INTRODUCED = 400
_MARKUP = re.compile(r"#{1,6}\s|\.\.\s|```|[\W_]*$")
_WHOLE = re.compile(r"[.!?。！？।؟:;\u0e00-\u0e7f][\"'”’»)\]*`\d ,–\[-]*$")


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
    statements: list[Statement] = []
    label, opening, opens = "", None, passage.start == 0
    index = 0
    while index < len(spans):
        start, end = spans[index]
        unit = text[start:end]
        index += 1
        if _is_signature(unit, passage) or (index < len(spans) and _labels(text, (start, end), spans[index])):
            label, opening, opens = unit if not unit.startswith("..") else "", start, True
        elif _MARKUP.match(unit) or unit in (*passage.headings, passage.headers):
            opens = opens or unit.lstrip("# ") in passage.headings
        else:
            if unit.endswith((":", "：")):
                index = _past_introduced(text, spans, index)
            whole = bool(_WHOLE.search(unit[-24:])) or is_row(unit)
            statements.append(
                Statement(start if opening is None else opening, spans[index - 1][1], label, opens, whole)
            )
            opening, opens = None, opens and not whole and opening is None
    return statements or [Statement(start, end, whole=False) for start, end in spans]


def _is_signature(unit: str, passage: Passage) -> bool:
    return unit.startswith(".. ") and any(
        unit.partition(":: ")[2].startswith(h) for h in passage.headings[-1:]
    )


def _labels(text: str, span: Span, following: Span) -> bool:
    line = text[text.rfind("\n", 0, span[0]) + 1 : span[1]]
    below = text[text.rfind("\n", 0, following[0]) + 1 : following[1]]
    alone = line.strip() == text[slice(*span)] and "\n" in text[span[1] : following[0]]
    return alone and not _MARKUP.match(line.strip()) and is_label(line, below)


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
