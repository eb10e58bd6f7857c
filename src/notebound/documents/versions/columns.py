"""The column and the sheet in which a word stands, since a figure means something else in the next one."""

from bisect import bisect_right
from typing import NamedTuple

from notebound.documents.text.document import Document


class Column(NamedTuple):
    number: int
    header: str
    headers: frozenset[str]
    """Those of all its table's columns."""
    width: int
    header_text: str
    sheet: str
    sheets: frozenset[str]

    def is_other_than(self, other: "Column") -> bool:
        """A column or a sheet that only has a new name is the same, as is one that a new one pushed on."""
        if self.sheet != other.sheet and (self.sheet in other.sheets or other.sheet in self.sheets):
            return True
        if self.header and other.header and self.header != other.header:
            if self.header in other.headers or other.header in self.headers:
                return True
            # In a PDF, a column that holds nothing is known only by its header.
            if self.header in other.header_text and other.header in self.header_text:
                return self.header not in other.header and other.header not in self.header
        return self.width == other.width and self.number != other.number and not self._is_named_like(other)

    def _is_named_like(self, other: "Column") -> bool:
        return bool(self.header) and self.header == other.header and len(self.headers) == self.width

    def name_beside(self, other: "Column") -> str:
        is_another_sheet = self.sheet and other.sheet and self.sheet != other.sheet
        return self.sheet if is_another_sheet else self.header or f"column {self.number + 1}"


class Columns:
    def __init__(self, document: Document) -> None:
        self._starts: list[int] = []
        self._cells: list[tuple[int, Column]] = []
        sheets = frozenset(part.label for part in document.parts if part.label.startswith("sheet "))
        starts = [part.start for part in document.parts]
        for table in document.tables:
            rows = list(document.rows(table))
            width = max([len(table.columns), *(len(row.cells) for row in rows)])
            above = " ".join(document.text[row.start : row.end] for row in rows if row.is_header)
            part = document.parts[at - 1].label if (at := bisect_right(starts, table.start)) else ""
            columns = [
                Column(
                    number, header, frozenset(table.columns), width, above, part * (part in sheets), sheets
                )
                for number, header in enumerate([*table.columns, *[""] * width][:width])
            ]
            for row in (row for row in rows if not row.is_header):
                for cell, column in zip(row.cells, columns, strict=False):
                    if cell.text:
                        self._starts.append(cell.start)
                        self._cells.append((cell.end, column))

    def at(self, offset: int) -> Column | None:
        index = bisect_right(self._starts, offset)
        return self._cells[index - 1][1] if index and offset < self._cells[index - 1][0] else None
