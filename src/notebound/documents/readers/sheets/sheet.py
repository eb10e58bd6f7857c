"""One sheet of a workbook, whatever its format. Only rows that hold something take room."""

from dataclasses import dataclass, field

from notebound.documents.readers import limits
from notebound.documents.readers.builder import Builder, one_line
from notebound.documents.readers.tables import Row

Position = tuple[int, int]
"""Row and column, from 0."""
HIDDEN, _FILTERED = " [hidden row]", " [filtered out]"
_ROWS_OF_PROGRESS = 100_000


@dataclass
class Sheet:
    name: str
    merged: list[tuple[Position, int]] = field(default_factory=list)
    """The first cell of each merged range, and its last row."""
    comments: list[tuple[Position, str]] = field(default_factory=list)
    text_boxes: list[str] = field(default_factory=list)
    formulas_without_result: int = 0
    hidden: set[int] = field(default_factory=set)
    is_filtered: bool = False
    """A filter hides rows for the moment. One that was hidden by hand is often out of date."""
    _rows: dict[int, list[str]] = field(default_factory=dict)
    _cells: int = 0

    def put(self, row: int, cells: list[str]) -> None:
        if any(cells):
            self._rows[row] = cells
            self._cells += len(cells)
            limits.check_count(self._cells, limits.SHEET_CELLS, "cells in a sheet")
            if len(self._rows) % _ROWS_OF_PROGRESS == 0:
                limits.restart_clock()

    def add_to(self, builder: Builder) -> None:
        self._repeat_merged()
        size = sum(sum(map(len, cells)) for cells in self._rows.values())
        limits.check_size(size, limits.TEXT_BYTES, "its text")
        builder.part(f"sheet {self.name}")
        mark = _FILTERED if self.is_filtered else HIDDEN
        builder.rows(Row(row + 1, self._rows[row], mark * (row in self.hidden)) for row in sorted(self._rows))
        builder.part(f"sheet {self.name}, text box")
        for text in self.text_boxes:
            builder.paragraph(text)
        for (row, column), text in self.comments:
            label = f"comment on {_letters(column)}{row + 1}"
            builder.part(f"sheet {self.name}, {label}")
            about = next((cell for cell in self._rows.get(row, []) if any(map(str.isalpha, cell))), "")
            builder.paragraph(f"[{', '.join(filter(None, [label, one_line(about)[:60]]))}] {one_line(text)}")
        if self.formulas_without_result:
            builder.warn(
                f"sheet {self.name}: formulas with no stored result are read as empty"
                f" ({self.formulas_without_result}); open the file and save it again"
            )

    def _repeat_merged(self) -> None:
        """A cell that is merged downwards is repeated, so that every row stands by itself."""
        for (top, column), bottom in self.merged:
            if text := "".join(self._rows.get(top, [])[column : column + 1]):
                self._cells += bottom - top
                limits.check_count(self._cells, limits.SHEET_CELLS, "cells in a sheet")
                for below in filter(None, map(self._rows.get, range(top + 1, bottom + 1))):
                    place(below, column, text)


def place(cells: list[str], column: int, text: str) -> None:
    if column >= len(cells):
        limits.check_count(column + 1, limits.TABLE_COLUMNS, "columns in a table")
        cells += [""] * (column + 1 - len(cells))
    cells[column] = text


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
