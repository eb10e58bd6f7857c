"""Finds the tables of a PDF whose cells wrap, ruled or not, and writes each row as one line."""

import re
from collections.abc import Iterator
from copy import copy
from itertools import groupby
from typing import NamedTuple

import pypdfium2 as pdfium

from notebound.documents.readers.pdf.glyphs import PageText
from notebound.documents.readers.pdf.layout import LINE_END_HYPHEN
from notebound.documents.readers.pdf.lines import Box
from notebound.documents.readers.pdf.tables import cells as pdf_cells
from notebound.documents.readers.pdf.tables.blocks import Block, Found, Layout, caption_and_unit
from notebound.documents.readers.pdf.tables.cells import PlacedCell
from notebound.documents.readers.pdf.tables.figures import MARGIN_CHARACTERS
from notebound.documents.text.quantities import YEARLIKE

_FEWEST_ROWS = 3
_MOST_WORDS_IN_A_HEADER = 5
_LABEL = re.compile(r"#|%|(?!\w{1,4}\)$|\w\.$)[^\W\d].*(?<![:,;])(?<!\w{5}\.)")
"""Not a list's mark, a figure, a form's field or a sentence. "No." is a label."""


class _Grid(NamedTuple):
    columns: list[PlacedCell]
    headers: tuple[str, ...]


class Grids:
    """Takes the pages in order, since a table may go on without repeating its headers."""

    def __init__(self) -> None:
        self._unfinished: _Grid | None = None

    def find(self, characters: pdfium.PdfTextPage, lines: list[Box], text: PageText) -> list[Found]:
        """It looks only if one of `lines` seems to be the rest of a cell."""
        above, self._unfinished = self._unfinished, None
        length = len(text.plain)
        offsets_agree = length == characters.count_chars()
        if not (offsets_agree and (above or pdf_cells.has_hanging_lines(lines))):
            return []
        found: list[Found] = []
        for rows in _aligned(pdf_cells.rows(characters, text.plain), unwrapped_too=bool(above)):
            start, end = rows[0][0].start, rows[-1][-1].end
            at_top = not found and start < MARGIN_CHARACTERS
            if grid := _grid(rows, text, above if at_top else None):
                before = text.plain[found[-1].end if found else 0 : start].splitlines()
                caption, unit = caption_and_unit([*map(str.strip, before)], grid.headers[0])
                layout = Layout(grid.headers, int(_headers(rows, text) == grid.headers), caption, unit)
                found.append(
                    Found(start, end, Block("\n".join(_line(r, grid.columns, text) for r in rows), layout))
                )
                self._unfinished = grid if length - end < MARGIN_CHARACTERS else None
        return found


def _aligned(rows: list[list[PlacedCell]], *, unwrapped_too: bool) -> Iterator[list[list[PlacedCell]]]:
    """Runs of rows whose cells stand in the same columns."""
    for has_cells, group in groupby(rows, key=lambda row: len(row) > 1):
        candidates = list(group)
        if not (has_cells and (unwrapped_too or _wraps(candidates))):
            continue
        run, columns = candidates[:1], candidates[0]
        for row in candidates[1:]:
            widened = _columns([columns, row])
            # A wide cell may join two columns, such as a centred header and a short cell left of it.
            if not (_fits([columns, row], widened) or _fits([*run, row], widened)):
                yield run
                run, widened = [], row
            run.append(row)
            columns = widened
        yield run


def _wraps(rows: list[list[PlacedCell]]) -> bool:
    """Headers and the labels of rows wrap in tables of figures too."""
    return any(cell.wraps for row in rows[1:] for cell in row[1:])


def _columns(rows: list[list[PlacedCell]]) -> list[PlacedCell]:
    columns: list[PlacedCell] = []
    for cell in sorted((cell for row in rows for cell in row), key=lambda cell: cell.left):
        if columns and cell.left < columns[-1].right:
            columns[-1].right = max(columns[-1].right, cell.right)
        else:
            columns.append(copy(cell))
    return columns


def _fits(rows: list[list[PlacedCell]], columns: list[PlacedCell]) -> bool:
    """Whether each cell has one column, and has it to itself."""
    for row in rows:
        places = [[at for at, column in enumerate(columns) if cell.overlaps(column)] for cell in row]
        if any(len(place) != 1 for place in places) or len({place[0] for place in places}) < len(row):
            return False
    return True


def _grid(rows: list[list[PlacedCell]], text: PageText, above: _Grid | None) -> _Grid | None:
    """A list has no row of labels on top. Figures that never wrap are read well as plain lines."""
    headers = _headers(rows, text)
    if above and headers in ((), above.headers) and _fits(rows, above.columns):
        return above
    columns = _columns(rows)
    is_table = headers and _wraps(rows) and len(rows) >= _FEWEST_ROWS and len(rows[0]) == len(columns)
    return _Grid(columns, headers) if is_table else None


def _headers(rows: list[list[PlacedCell]], text: PageText) -> tuple[str, ...]:
    """Empty unless every cell of the first row is a short label, and the first is no id."""
    labels = [_words(cell, text).replace(LINE_END_HYPHEN, "") for cell in rows[0]]
    # Under years, a cell that wraps and ends in a figure is a date that heads the next table of figures.
    wraps_words = any(
        cell.wraps and not _words(cell, text)[-1:].isdigit() for row in rows[1:] for cell in row[1:]
    )
    named = [label for label in labels if not (wraps_words and re.fullmatch(YEARLIKE, label))]
    short = all(_LABEL.fullmatch(label) and label.count(" ") < _MOST_WORDS_IN_A_HEADER for label in named)
    return tuple(labels) if short and not any(map(str.isdigit, labels[0])) else ()


def _line(row: list[PlacedCell], columns: list[PlacedCell], text: PageText) -> str:
    return "\t".join("".join(_words(cell, text) for cell in row if cell.overlaps(c)) for c in columns)


def _words(cell: PlacedCell, text: PageText) -> str:
    return " ".join(text.between(cell.start, cell.end).split())
