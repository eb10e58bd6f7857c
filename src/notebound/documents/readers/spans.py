"""Lays out a table whose cells span rows and columns."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from notebound.documents.readers import limits
from notebound.documents.readers.builder import Builder, one_line

_MOST_HEADER_ROWS = 5


class SpanningCell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


def add_table(
    builder: Builder, rows: Iterable[list[SpanningCell]], header_rows: int = 0, caption: str = ""
) -> None:
    """`header_rows` is how many the file marks as headers. Without any, they are looked for."""
    grid = _lay_out(rows)
    texts = list(map(_texts, grid))
    # A title across the whole table heads no column.
    head = [row for row in grid[:header_rows] if len({id(cell) for cell in row if cell and cell.text}) > 1]
    if head and header_rows <= _MOST_HEADER_ROWS and header_rows < len(grid):
        columns = [
            " ".join(dict.fromkeys(cell.text for cell in column if cell and cell.text))
            for column in zip_longest(*head)
        ]
        builder.headed_table(texts[:header_rows], texts[header_rows:], columns, caption)
    else:
        builder.table(texts, caption=caption)


def texts_of(rows: Iterable[list[SpanningCell]]) -> list[list[str]]:
    return list(map(_texts, _lay_out(rows)))


def _texts(row: list[SpanningCell | None]) -> list[str]:
    """A cell stands in each row that it spans, so that every row is whole, but only in its first column."""
    return [
        cell.text if cell and cell is not left else "" for left, cell in zip([None, *row], row, strict=False)
    ]


def _lay_out(rows: Iterable[list[SpanningCell]]) -> list[list[SpanningCell | None]]:
    grid: list[list[SpanningCell | None]] = []
    hanging: dict[int, tuple[SpanningCell, int]] = {}
    count = size = 0
    for number, row in enumerate(rows):
        hanging = {column: held for column, held in hanging.items() if number < held[1]}
        placed = {column: cell for column, (cell, _) in hanging.items()}
        column = 0
        for written in row:
            cell = written._replace(text=one_line(written.text))
            while column in placed:
                column += 1
            spanned = range(column, column + max(cell.columns, 1))
            limits.check_count(column := spanned.stop, limits.TABLE_COLUMNS, "columns in a table")
            placed.update(dict.fromkeys(spanned, cell))
            if cell.rows > 1:
                hanging.update(dict.fromkeys(spanned, (cell, number + cell.rows)))
        grid.append([placed.get(column) for column in range(max(placed, default=-1) + 1)])
        count, size = count + len(grid[-1]), size + sum(map(len, _texts(grid[-1])))
        limits.check_count(count, limits.TABLE_CELLS, "cells in a table")
        limits.check_size(size, limits.TEXT_BYTES, "its text")
    return grid
