"""A document in leaves that are shown one at a time, and a leaf as headings, paragraphs and tables."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from notebound.documents.text.document import Document, Part, Row
from notebound.evidence.quotes import Span

_CHARACTERS = 20_000
_RULE = re.compile(r"[\s|:+=-]*")
Marked = list[tuple[str, int | None]]
"""Some text in runs, each with the number of the span that it lies in."""


class Leaf(NamedTuple):
    start: int
    end: int
    label: str
    page: int | None = None
    """Of the file itself, and not of one that is attached to it."""


class Prose(Struct, tag=True):
    """A paragraph, or with a level a heading. `line` is its first, by which the outline finds it."""

    line: int
    text: Marked
    level: int = 0


class SheetRow(Struct):
    line: int
    number: int | None
    cells: list[Marked]
    is_header: bool


class Sheet(Struct, tag=True):
    rows: list[SheetRow]
    columns: tuple[str, ...]
    """The headers, where they are on an earlier leaf."""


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


def blocks_of(document: Document, leaf: Leaf, spans: Sequence[Span]) -> list[Prose | Sheet]:
    """`spans` are the stretches to mark, in order."""
    text = document.text
    headings = {text.rfind("\n", 0, heading.start) + 1: heading for heading in document.headings}

    def marked(start: int, end: int) -> Marked:
        runs: Marked = []
        for number in range(bisect_right(spans, start, key=lambda span: span.end), len(spans)):
            if (first := max(spans[number].start, start)) >= end:
                break
            last = min(spans[number].end, end)
            runs += [(text[start:first], None), (text[first:last], number)]
            start = last
        return [run for run in (*runs, (text[start:end], None)) if run[0]]

    blocks: list[Prose | Sheet] = []
    table, rows, opened = None, list[SheetRow](), None
    for line, (start, end) in enumerate(_lines(text, leaf), text.count("\n", 0, leaf.start) + 1):
        row, heading = document.row_at(start), headings.get(start)
        if row and row.cells:
            if table is not (current := document.table_at(start)):
                table, rows = current, []
                blocks.append(Sheet(rows, table.columns if table and _is_cut(row, table.start) else ()))
            cells = [marked(cell.start, cell.end) for cell in row.cells]
            rows.append(SheetRow(line, row.number, cells, row.is_header))
        elif row and _RULE.fullmatch(text, start, end):
            continue
        elif heading and end - start < len(heading.text) + 20:
            words = start + max(text[start:end].find(heading.text), 0) if text[start] == "#" else start
            blocks.append(Prose(line, marked(words, end), heading.level))
            table = None
        elif text[start:end].strip():
            if opened and not heading:  # A heading that runs into its clause begins a paragraph too.
                blocks.pop()
            else:
                opened = line, start
            blocks.append(Prose(opened[0], marked(opened[1], end)))
            table = None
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
