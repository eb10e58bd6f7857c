"""Finds the tables of figures on a PDF page, such as financial statements."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from notebound.documents.readers.pdf.glyphs import PageText
from notebound.documents.readers.pdf.lines import Box, Lines
from notebound.documents.readers.pdf.tables import headers
from notebound.documents.readers.pdf.tables.blocks import LINES_ABOVE, Block, Found, Layout, caption_and_unit
from notebound.documents.readers.pdf.tables.headers import Column
from notebound.documents.text.quantities import AFTER_A_FIGURE, NO_VALUE, YEARLIKE

MARGIN_CHARACTERS = 300
"""Room for a running head, a footer or the rest of a broken row, where a table goes on overleaf."""
_MOST_LABELS_BETWEEN = 5
_MAY_END_A_ROW = re.compile(rf"(?:[\d—–−…*-]|{NO_VALUE}|\.\.){AFTER_A_FIGURE}*+$")
_YEAR = re.compile(rf"{YEARLIKE}(?: ?\(\w\)|\*|\^\w)*")
_LAST_SIGNS = "0123456789—–−-MAam.…%)*∗†x€s"
_TITLE = re.compile(rf"(?i)\b(?:table \d|statements? of|balance sheet|ended|{YEARLIKE}$)")
_RIGHT = attrgetter("right")
_GOES_ON = re.compile(r"(?:,| and| of| or| to| for| in| the| from| on)$")


class _Row(NamedTuple):
    line: int
    runs: list[Box]
    """Empty for a label that has its line to itself."""


@dataclass
class _Body:
    rows: list[_Row] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    """All but the first, which holds the rows' labels."""


class Figures:
    """Takes the pages in order, since a table may go on without repeating its headers."""

    def __init__(self) -> None:
        self._unfinished: tuple[list[Column], Layout] | None = None

    def find(self, lines: Lines, text: PageText) -> list[Found]:
        overleaf, self._unfinished = self._unfinished, None
        found: list[Found] = []
        free = 0
        for body in _bodies(lines):
            columns = _without_indents(body)
            first, last = body.rows[0].line, body.rows[-1].line
            head = headers.above(lines, text, free, first, columns)
            if not head.columns and overleaf and _goes_on(lines, first, columns, overleaf[0]):
                head, layout = head._replace(top=head.body), overleaf[1]._replace(header_rows=0)
            elif (min if not head.columns else max)(len(body.rows), sum(c.of_figures for c in columns)) < 2:
                continue
            else:
                above = [line.words for line in lines.all[max(free, head.top - LINES_ABOVE) : head.top]]
                own = "\n".join(line.words for line in lines.all[head.top : first])
                layout = Layout(
                    head.columns,
                    head.body - head.top,
                    *caption_and_unit(above, own),
                    of_figures=True,
                    is_doubtful=head.is_doubtful,
                )
            rows = [_Row(line, []) for line in range(head.top, first)] + body.rows
            block = Block(_written(rows, columns, lines, text, layout.header_rows), layout)
            found.append(Found(lines.all[head.top].start, lines.all[last].end, block))
            free, overleaf = last + 1, None
            is_cut = layout.columns and len(lines.text) - found[-1].end < MARGIN_CHARACTERS
            self._unfinished = (columns, layout) if is_cut else None
        return found


def _bodies(lines: Lines) -> Iterator[_Body]:
    """Runs of rows whose figures stand in the same columns, with the labels between them."""
    body = _Body()
    for index, line in enumerate(lines.all):
        last = body.rows[-1].line if body.rows else 0
        is_beside_figures = body.rows and line.right > body.columns[0].left
        ends_so = line.words[-1] in _LAST_SIGNS and _MAY_END_A_ROW.search(line.words[-12:])
        runs = lines.runs(line) if is_beside_figures or ends_so else []
        is_row = len(runs) > 1 and _is_row(runs, in_a_table=bool(body.rows))
        if body.rows:
            step = lines.all[index - 1].bottom - line.bottom
            is_near = -2 * line.height < step < 4 * line.height and index - last <= _MOST_LABELS_BETWEEN + 1
            if is_near and is_row and (widened := _widened(body.columns, runs)):
                body.rows += [*(_Row(label, []) for label in range(last + 1, index)), _Row(index, runs)]
                body.columns = widened
                continue
            is_label = not is_row and len(runs) < 2
            if is_near and is_label and _is_label(line, body.columns):
                continue
            yield body
            body = _Body()
        if is_row and (columns := _widened([], runs)):
            body = _Body([_Row(index, runs)], columns)
    if body.rows:
        yield body


def _is_label(line: Box, columns: list[Column]) -> bool:
    """It may reach into the first column, as a header that is centred over the figures starts there."""
    words = line.words
    is_other = words.startswith("Table") or (words.endswith(".") and not words.endswith(("Inc.", "Co.")))
    starts_left = line.left < columns[0].left - 6 * line.height or line.right < columns[0].left
    return starts_left and line.right < columns[0].right and not is_other


def _is_row(runs: list[Box], *, in_a_table: bool) -> bool:
    """Years alone head the columns."""
    years = [
        run for run in runs if run.is_figure and run.words[:2] in ("19", "20") and _YEAR.fullmatch(run.words)
    ]
    figures = [run for run in runs[1:] if run.is_figure and run not in years]
    is_prose = sum(run.words.islower() and run.words.isalpha() for run in runs) > 2
    if (
        is_prose
        or not figures
        or len(years) > len(figures)
        or any(a.left > b.left for a, b in pairwise(runs))
    ):
        return False
    return runs[-1] is figures[-1] or (
        in_a_table and (runs[-1].is_figure or 2 * len(figures) >= len(runs) - 2)
    )


def _widened(columns: list[Column], runs: list[Box]) -> list[Column]:
    """The columns with this row's cells in them. Empty if that would put two figures in one."""
    widened = list(columns)
    filled = -1
    for run in runs if _starts_with_a_value(runs, columns) else runs[1:]:
        at = _first_reaching(widened, run)
        if at == len(widened) or widened[at].left >= run.right:
            widened.insert(at, Column(run.left, run.right, run.is_figure))
        elif (at + 1 < len(widened) and widened[at + 1].left < run.right) or (at <= filled and run.is_figure):
            return []
        else:
            left, right, of_figures = widened[at]
            if run.left < left or run.right > right or run.is_figure > of_figures:
                widened[at] = Column(min(left, run.left), max(right, run.right), of_figures or run.is_figure)
        filled = at
    return widened


def _first_reaching(columns: list[Column], run: Box) -> int:
    """The index of the first column that does not end before the run starts."""
    return bisect_right(columns, run.left, key=_RIGHT)


def _starts_with_a_value(runs: list[Box], columns: list[Column]) -> bool:
    """As a total with no label does, or a row whose label is on the line above."""
    if columns:
        return runs[0].left >= columns[0].left or (columns[0].overlaps(runs[0]) and runs[0].is_figure)
    return runs[0].is_figure and not runs[0].words.rstrip(".").isdigit()


def _without_indents(body: _Body) -> list[Column]:
    """A gap inside a label, as in "Net income:   Basic", makes no column: other labels run across it."""
    labels = [row.runs[0] for row in body.rows if row.runs and row.runs[0].left < body.columns[0].left]
    reach = max((label.right for label in labels), default=0)
    return [column for column in body.columns if column.of_figures or column.left > reach]


def _goes_on(lines: Lines, first: int, columns: list[Column], before: list[Column]) -> bool:
    """Whether these rows open the page in the columns that ended the last, with no title of their own."""
    aligned = len(columns) == len(before) and all(map(Column.overlaps, columns, before))
    between = [
        line for line in lines.all[1:first] if line.right > columns[0].left or _TITLE.search(line.words)
    ]
    return aligned and lines.all[first].start < MARGIN_CHARACTERS and not between


def _written(rows: list[_Row], columns: list[Column], lines: Lines, text: PageText, header_rows: int) -> str:
    """A label that wraps is joined to its row."""
    written: list[list[str]] = []
    for line, runs in rows:
        cells = [""] * (len(columns) + 1 if runs else 1)
        for run in runs or [lines.all[line]]:
            is_label = not runs or run.right <= columns[0].left
            is_label = is_label or (run is runs[0] and run.left < columns[0].left and not run.is_figure)
            at = 0 if is_label else min(_first_reaching(columns, run) + 1, len(columns))
            words = text.between(run.start, run.end) if text.mends else run.words
            cells[at] = f"{cells[at]} {words}" if cells[at] else words
        cells = [" ".join(cell.split()) for cell in cells]
        while len(written) > header_rows and len(written[-1]) == 1 and _wraps(written[-1][0], cells[0]):
            cells[0] = f"{written.pop()[0]} {cells[0]}".strip()
        written.append(cells)
    return "\n".join(map("\t".join, written))


def _wraps(above: str, label: str) -> bool:
    return not above.endswith(":") and (not label or label[0].islower() or bool(_GOES_ON.search(above)))
