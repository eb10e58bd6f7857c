"""Finds the headers in a grid of cells, past titles, notes and empty rows."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from notebound.documents.text.quantities import is_figure

_HEADER_WITHIN_ROWS = 30


class Row(NamedTuple):
    number: int
    cells: list[str]
    mark: str = ""
    """Follows its last cell."""


def join_cells(cells: list[str]) -> str:
    """An empty cell keeps its position, so that the others stay under their headers."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return " | ".join(cells[:end]).strip()


def cell_edges(cells: list[str], between: str = " | ") -> tuple[int, ...]:
    """Where each cell starts and ends in what `join_cells` gives."""
    edges: list[int] = []
    start = 0 if cells and cells[0] else -1
    for cell in cells:
        edges += (max(start, 0), max(start + len(cell), 0))
        start += len(cell) + len(between)
    while edges and edges[-1] == edges[-2]:
        del edges[-2:]
    return tuple(edges)


def split_by_headers(rows: list[Row]) -> Iterator[tuple[list[str], list[Row]]]:
    """Runs of rows, each with its headers. Titles above a header are a run that has none."""
    for table in _separate_tables(rows):
        table = _without_empty_columns(table)
        header = _find_header(table)
        if header != 0:
            yield [], table[:header]
        if header is not None:
            yield _labels(table[: header + 1]), table[header:]


def _labels(rows: list[Row]) -> list[str]:
    """The last row's. Where they repeat, the row above tells them apart: "2023 Sales", "2024 Sales"."""
    labels = rows[-1].cells
    repeated = {label for label, count in Counter(labels).items() if label and count > 1}
    if not repeated or len(rows) < 2 or rows[-2].number != rows[-1].number - 1:
        return labels
    above = (rows[-2].cells + [""] * len(labels))[: len(labels)]
    groups: Iterator[str] = accumulate(above, lambda left, cell: cell or left)
    full = [
        f"{group} {label}".strip() if label in repeated else label or own
        for group, own, label in zip(groups, above, labels, strict=True)
    ]
    return full if len(set(full)) > len(set(labels)) else labels


def _separate_tables(rows: list[Row]) -> Iterator[list[Row]]:
    """A sheet often holds several tables. An empty row alone does not end one; new headers after it do."""
    gaps = [index for index in range(1, len(rows)) if rows[index].number > rows[index - 1].number + 1]
    start = 0
    for gap, end in pairwise([*gaps, len(rows)]):
        block = rows[gap:end]
        header = _find_header(block)
        if header is None or header + 1 == len(block) or not _has_figures(block[header + 1]):
            continue
        ends_a_table = _has_figures(rows[gap - 1])
        # Such as "Exported by | Ann" and "Date | 2024-01-01", which are as wide as a narrow table.
        ends_a_preamble = gap > 1 and gap == gaps[0] and not any(map(_has_figures, rows[:gap]))
        model = rows[gap - 1] if ends_a_table else block[header + 1]
        if (ends_a_table or ends_a_preamble) and not _is_row_with_blanks(block[header], model):
            yield rows[start:gap]
            start = gap
    if rows:
        yield rows[start:]


def _is_row_with_blanks(row: Row, model: Row) -> bool:
    """Whether `row` has no label where its neighbour has a figure, as "Ghana | n/a" has none."""
    under_figures = [cell for cell, by in zip(row.cells, model.cells, strict=False) if is_figure(by)]
    return all(
        cell.lower() in ("", "-", "–", "—", "?", "na", "n/a", "none", "null") for cell in under_figures
    )


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    unused = set(range(max(len(row.cells) for row in rows)))
    for row in rows:
        unused -= {column for column, cell in enumerate(row.cells) if cell}
        if not unused:
            return rows
    return [
        row._replace(cells=[cell for column, cell in enumerate(row.cells) if column not in unused])
        for row in rows
    ]


def _find_header(rows: list[Row]) -> int | None:
    """The first row that is as full as the body or, if that holds figures, the nearest labels above it."""
    filled = [sum(map(bool, row.cells)) for row in rows[:_HEADER_WITHIN_ROWS]]
    widths = Counter(count for count in filled if count > 1)
    if not widths:
        return None
    usual = max(widths, key=lambda width: (widths[width], width))
    # The corner cell above the row labels is often empty.
    first_full = next(i for i, count in enumerate(filled) if count + (not rows[i].cells[0]) >= usual)
    for index in range(first_full, -1, -1):
        cells = rows[index].cells
        is_field = cells[0].endswith(":") and not cells[-1].endswith(":")
        if filled[index] >= min(2, usual - (not cells[0])) and not is_field and not _has_figures(rows[index]):
            return index
    return None


def _has_figures(row: Row) -> bool:
    return any(map(is_figure, row.cells))
