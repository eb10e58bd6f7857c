"""A document in leaves that are shown one at a time, and a leaf as headings, paragraphs and tables."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from notebound.documents.text.document import Document, Part, Row
from notebound.evidence.quotes import Span

_CHARACTERS = 20_000
_RULE = re.compile(r"[\s|:+=-]*")
Marked = tuple[str, str, str]
"""Some text: before the quote, in it, and after it."""


class Leaf(NamedTuple):
    start: int
    end: int
    label: str
    page: int | None = None
    """Of the file itself, and not of one that is attached to it."""


def leaves_of(document: Document) -> list[Leaf]:
    """A page, slide or sheet is a leaf, and a long one is several. A blank page keeps its place."""
    text, parts = document.text, document.parts
    if not parts or parts[0].start:
        parts = (Part(0, ""), *parts)
    leaves: list[Leaf] = []
    for part, end in zip(parts, [*(part.start for part in parts[1:]), len(text)], strict=True):
        start = part.start
        if part.page and part.label.startswith(f"page {part.page}"):
            leaves += [Leaf(start, start, f"page {n}", n) for n in range(len(leaves) + 1, part.page)]
            leaves.append(Leaf(start, end, part.label, part.page))
            continue
        while end - start > 1.5 * _CHARACTERS:
            cut = text.find("\n", start + _CHARACTERS, start + 2 * _CHARACTERS) + 1 or start + _CHARACTERS
            leaves.append(Leaf(start, min(cut, end), part.label))
            start = min(cut, end)
        leaves.append(Leaf(start, end, part.label))
    return leaves


def blocks_of(document: Document, leaf: Leaf, quote: Span) -> list[dict[str, Any]]:
    text = document.text
    headings = {heading.start: heading for heading in document.headings}

    def marked(start: int, end: int) -> Marked:
        first, last = (min(max(edge, start), end) for edge in (quote.start, quote.end))
        return text[start:first], text[first:last], text[last:end]

    blocks: list[dict[str, Any]] = []
    table, opened = None, None
    for start, end in _lines(text, leaf):
        row = document.row_at(start)
        if row and row.cells:
            if table is not (current := document.table_at(start)):
                table = current
                blocks.append(
                    {"rows": [], "columns": table.columns if table and _is_cut(row, table.start) else ()}
                )
            blocks[-1]["rows"].append([row.is_header, [marked(cell.start, cell.end) for cell in row.cells]])
        elif row and _RULE.fullmatch(text, start, end):
            continue
        elif (heading := headings.get(start)) and end - start < len(heading.text) + 20:
            words = start + max(text[start:end].find(heading.text), 0) if text[start] == "#" else start
            blocks.append({"level": heading.level, "text": marked(words, end)})
            table = None
        elif text[start:end].strip():
            if opened is not None:
                blocks.pop()
            opened, table = start if opened is None else opened, None
            blocks.append({"text": marked(opened, end)})
            continue
        opened = None
    return blocks


def _is_cut(row: Row, table_start: int) -> bool:
    """Whether a table goes on from the leaf before, and so needs its headers again."""
    return row.start > table_start and not row.is_header


def _lines(text: str, leaf: Leaf) -> Iterator[tuple[int, int]]:
    start = leaf.start
    for line in text[leaf.start : leaf.end].split("\n"):
        if start < leaf.end:
            yield start, start + len(line)
        start += len(line) + 1
