"""A document as the agent sees it: plain text, and the structure that turns an offset into a place."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, repeat
from typing import TypeVar

from msgspec import Struct

from notebound.documents.text.reference import Reference

STRUCK_OUT = "[struck out: "
"""Opens text that a reader sees with a line through it. "]" closes it."""

_SHOWS_NO_LINES = re.compile(
    r"^https?://|\.(do[ct][xm]?|nxml|o[dt]t|epub|[mx]?html?|mht|rtf)$", re.IGNORECASE
)


class Heading(Struct, frozen=True):
    start: int
    level: int
    text: str


class Part(Struct, frozen=True):
    """A page, slide, sheet or chapter. It runs from `start` to the next part."""

    start: int
    label: str
    page: int | None = None


class Entry(Struct, frozen=True, omit_defaults=True):
    """A message, the mail that it quotes, or a day of a log. It runs to the start of the next."""

    start: int
    date: str
    """Empty for quoted mail that gives none."""
    moment: str = ""
    """A message's time in UTC, which orders those of one day."""
    subject: str | None = None
    """None where it is no mail."""
    quoted_by: int | None = None
    """The start of the message that quotes it."""


class Table(Struct, frozen=True, omit_defaults=True):
    """A run of lines, one a row. `Document.rows` and `Document.row_at` give their cells."""

    start: int
    end: int
    headers: str = ""
    """The column headers as one line, to show beside a quoted row."""
    rows: tuple[int, ...] = ()
    """Each line's row number in its sheet, where the format has such numbers."""
    cells: tuple[tuple[int, ...], ...] = ()
    """For each line, the start and the end of each cell in turn, counted from the start of that line."""
    columns: tuple[str, ...] = ()
    """Each column's own header. Empty where that is not certain."""
    header_rows: int = 0
    """How many of the first lines are headers. None are in a table that goes on from the page before."""
    caption: str = ""
    unit: str = ""
    """In the document's words: "in millions, except per share data"."""


class Cell(Struct, frozen=True):
    """`start` and `end` are offsets in the document. `header` is its column's, or empty if not known."""

    start: int
    end: int
    text: str
    header: str


class Row(Struct, frozen=True):
    """A line of a table. It has no cells if it is a rule, or if they could not be told apart."""

    start: int
    end: int
    cells: tuple[Cell, ...]
    is_header: bool
    number: int | None
    """In its sheet, where the format has such numbers."""

    @property
    def label(self) -> str:
        """The first cell that is not empty."""
        return next((cell.text for cell in self.cells if cell.text), "")


class Place(Struct, frozen=True, omit_defaults=True):
    """Where a person finds a passage. `line` counts from 1 in the document's text."""

    line: int
    page: int | None = None
    part: str = ""
    row: int | None = None
    heading: str = ""
    headers: str = ""
    section: str = ""
    """The nearest heading or numbered clause above: "7.2 Termination", "7.2(b) Termination"."""
    unit: str = ""
    """Of the table's figures."""

    def __str__(self) -> str:
        if self.row is not None:
            return ", ".join(filter(None, [self.part, f"row {self.row}"]))
        return self.part if self.page else ", ".join(filter(None, [self.part, f"line {self.line}"]))

    def in_source(self, source: str) -> str:
        """With the heading, where the program that opens the source shows no lines."""
        if not self.heading or self.page or self.heading == self.part or not _SHOWS_NO_LINES.search(source):
            return str(self)
        return f"under {' '.join(self.heading.split())[:60]}, {self}"


class Document(Struct, frozen=True):
    """Lines end in "\\n". For a text file they are the file's own lines."""

    text: str
    title: str = ""
    headings: tuple[Heading, ...] = ()
    parts: tuple[Part, ...] = ()
    tables: tuple[Table, ...] = ()
    warnings: tuple[str, ...] = ()
    """What could not be read of a file that was otherwise read, such as its scanned pages."""
    clauses: tuple[Heading, ...] = ()
    """Numbered clauses with no title of their own, each named as it is cited: "7.2(b) Termination"."""
    furniture: tuple[tuple[int, int], ...] = ()
    """The spans, in order, of running heads, footers, page numbers and tables of contents: never evidence."""
    date: str = ""
    """The date that it gives itself, as "2024-03-01" or "2024-03"."""
    authors: tuple[str, ...] = ()
    parties: tuple[str, ...] = ()
    """Of an agreement."""
    reference: Reference | None = None
    """Of a paper, or of whatever a bibliography among the documents lists."""
    doubtful: tuple[tuple[int, int, str], ...] = ()
    """The stretches that may be misread, each with the reason. Their words are never a sure answer."""
    marks: tuple[tuple[int, int, str], ...] = ()
    """The stretches, in order, that the file has in other signs: Markdown's "**" is an empty one."""
    entries: tuple[Entry, ...] = ()
    """Its parts that have dates of their own, in order."""

    @property
    def typed(self) -> str:
        """The text with its marks."""
        pieces, kept = [], 0
        for start, end, typed in self.marks:
            pieces += [self.text[kept:start], typed]
            kept = end
        return "".join([*pieces, self.text[kept:]])

    def doubt(self, start: int, end: int) -> str:
        """Why the words between these offsets may not be what the file shows. Empty if they are."""
        return next((reason for first, last, reason in self.doubtful if first < end and start < last), "")

    def place(self, offset: int) -> Place:
        part = _last_before(self.parts, offset)
        heading = _last_before(self.headings, offset)
        clause = _last_before(self.clauses, offset)
        section = clause if clause and not (heading and heading.start >= clause.start) else heading
        table = self.table_at(offset)
        return Place(
            line=self.text.count("\n", 0, offset) + 1,
            page=part.page if part else None,
            part=part.label if part else "",
            row=table.rows[self.text.count("\n", table.start, offset)] if table and table.rows else None,
            heading=heading.text if heading else "",
            headers=table.headers if table else "",
            section=section.text if section else "",
            unit=table.unit if table else "",
        )

    def entry_at(self, offset: int) -> Entry | None:
        return _last_before(self.entries, offset)

    def table_at(self, offset: int) -> Table | None:
        table = _last_before(self.tables, offset)
        return table if table and offset < table.end else None

    def row_at(self, offset: int) -> Row | None:
        if not (table := self.table_at(offset)):
            return None
        start = max(self.text.rfind("\n", table.start, offset) + 1, table.start)
        return self._row(table, self.text.count("\n", table.start, offset), start)

    def rows(self, table: Table) -> Iterator[Row]:
        index, start = 0, table.start
        while start < table.end:
            row = self._row(table, index, start)
            yield row
            index, start = index + 1, row.end + 1

    def column(self, table: Table, index: int) -> list[str]:
        """Its cell on each line of the table, headers too. For a long list this is quicker than `rows`."""
        lines = zip(self.text[table.start : table.end].split("\n"), table.cells, strict=False)
        return [line[slice(*edges[2 * index : 2 * index + 2] or (0, 0))] for line, edges in lines]

    def _row(self, table: Table, index: int, start: int) -> Row:
        line_end = self.text.find("\n", start, table.end)
        edges = [start + edge for edge in table.cells[index]] if table.cells else []
        headers = chain(table.columns, repeat(""))
        cells = tuple(
            Cell(first, last, self.text[first:last], header)
            for first, last, header in zip(edges[::2], edges[1::2], headers, strict=False)
        )
        number = table.rows[index] if table.rows else None
        return Row(start, table.end if line_end < 0 else line_end, cells, index < table.header_rows, number)


_Mark = TypeVar("_Mark", Heading, Part, Table, Entry)


def _last_before(marks: tuple[_Mark, ...], offset: int) -> _Mark | None:
    index = bisect_right(marks, offset, key=lambda mark: mark.start)
    return marks[index - 1] if index else None
