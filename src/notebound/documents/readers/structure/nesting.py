"""Works out which section holds which, and so each one's level and the name by which it is cited."""

from typing import NamedTuple

from notebound.documents.readers.structure.marks import Mark, letters
from notebound.documents.readers.structure.numbering import RANKS
from notebound.documents.readers.structure.titles import USUAL
from notebound.documents.text.document import Heading

_DIVIDED = ("article", "artikel", "artículo", "section", "clause", "rule", "§")
"""Below another word, such as "Item" or "Schedule", an "(a)" is a footnote or one of many lists."""


class _Open(NamedTuple):
    mark: Mark
    level: int
    label: str
    """Its full number: "7.2(b)"."""
    title: str
    """Its own, or else the nearest above it."""


def nested(marks: list[Mark]) -> tuple[tuple[Heading, ...], tuple[Heading, ...]]:
    """The headings, and the clauses that have no title."""
    headings: list[Heading] = []
    clauses: list[Heading] = []
    stack: list[_Open] = []
    for mark in marks:
        above = stack[: _depth(stack, mark)]
        parent = above[-1] if above else _Open(mark, 0, "", "")
        is_item = _is_item(mark) and not mark.given
        has_parent = parent.label and (parent.mark.style in _DIVIDED or parent.mark.style not in RANKS)
        if is_item and not has_parent and not (mark.title and mark.style in ("A.", "I.")):
            continue
        label = mark.printed.rstrip(".:")
        if has_parent and (is_item or (mark.style == "1" and parent.mark.style not in RANKS)):
            label = f"{parent.label}({label.strip('()')})"
        level = mark.given.level if mark.given else parent.level + 1
        stack = [*above, _Open(mark, level, label, mark.title or parent.title)]
        if mark.given:
            is_whole = not mark.printed or letters(mark.given.text).startswith(letters(mark.printed))
            headings.append(
                mark.given if is_whole else Heading(mark.start, level, f"{label} {mark.given.text}")
            )
        elif mark.title:
            number = label if label.endswith(")") else mark.printed
            headings.append(Heading(mark.start, level, f"{number} {mark.title}".lstrip()))
        else:
            clauses.append(Heading(mark.start, level, f"{label} {parent.title}".rstrip()))
    return tuple(headings), tuple(clauses)


def _depth(stack: list[_Open], mark: Mark) -> int:
    """How many of the open sections stay open."""
    depth = len(stack)
    while depth and not mark.given and not stack[depth - 1].mark.given:
        depth -= 1
        if mark.printed and stack[depth].mark.series == mark.series:
            break
    else:
        depth = len(stack)
    while depth and not _holds(stack[depth - 1].mark, mark):
        depth -= 1
    return depth


def _holds(outer: Mark, inner: Mark) -> bool:
    if outer.given or inner.given:
        return bool(outer.given and (not inner.given or outer.given.level < inner.given.level))
    if not inner.printed:
        return _holds_unnumbered(outer, inner)
    if not outer.printed:
        return outer.look.size > inner.look.size and bool(inner.title or outer.look.size > 1)
    if inner.series < outer.start and RANKS.get(outer.style) == 1:
        return False
    if inner.style in RANKS:
        return RANKS.get(outer.style, 9) < RANKS[inner.style]
    if len(inner.number) > 1:
        is_parent = outer.number == inner.number[: len(outer.number)] != inner.number and not _is_item(outer)
        return is_parent or outer.style in RANKS
    is_next = inner.style == "1" and inner.title and inner.number[0] == outer.number[0] + 1 > 2
    if (is_next or inner.series < outer.start) and outer.style not in RANKS:
        return False
    if outer.style == inner.style or inner.style == "1":
        return outer.style in RANKS or not outer.is_last or bool(outer.title and not inner.title)
    return inner.style != "I." or not inner.title or outer.style in RANKS


def _holds_unnumbered(outer: Mark, inner: Mark) -> bool:
    if not outer.title:
        return False
    if outer.style in RANKS:
        return inner.title.lower() not in ("references", "signatures", "signature")
    return _prominence(outer) > _prominence(inner) or (
        not outer.is_last and _prominence(outer) == _prominence(inner) and not USUAL.fullmatch(inner.title)
    )


def _prominence(mark: Mark) -> tuple[float, bool, bool, bool]:
    return mark.look.size, mark.title.isupper(), mark.look.bold, not mark.look.italic


def _is_item(mark: Mark) -> bool:
    """As "(b)" is, which means nothing without the clause above it."""
    return bool(mark.style) and mark.style not in RANKS and not mark.style.endswith("1")
