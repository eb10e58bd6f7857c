"""The stretches of a page, prose or table, and how a table is written out."""

import re
from itertools import takewhile
from typing import NamedTuple

from notebound.documents.readers.structure.marks import is_title_case
from notebound.documents.readers.tables import cell_edges, join_cells
from notebound.documents.text.document import Document, Table
from notebound.documents.text.quantities import stated_unit

LINES_ABOVE = 4
_WRAPPED_LINE = 60
_NUMBERED_CAPTION = re.compile(r"(?:Table|TABLE) [\dA-Z]")
_PERIOD = re.compile(
    r"\(|table of contents|(?:for the|as of|at|(?:fiscal )?years?|three|six|nine|twelve) ", re.IGNORECASE
)


class Layout(NamedTuple):
    columns: tuple[str, ...] = ()
    header_rows: int = 0
    caption: str = ""
    unit: str = ""
    of_figures: bool = False
    is_doubtful: bool = False


class Block(NamedTuple):
    """With a layout it is a table: one row a line, and a tab between cells."""

    text: str
    layout: Layout | None = None


class Found(NamedTuple):
    """A table, and the stretch of the page's text that it replaces."""

    start: int
    end: int
    block: Block


def written(text: str, layout: Layout) -> Document:
    """A full row of figures stays as it is printed. Any other has bars, which show where a cell is empty."""
    lines, cells = [], []
    rows = [line.split("\t") for line in text.split("\n")]
    is_one_line = layout.header_rows == 1 and rows[0][0].split() == " ".join(layout.columns).split()
    has_bars = is_one_line and not all(all(row[1:]) for row in rows)
    for index, row in enumerate([list(layout.columns), *rows[1:]] if has_bars else rows):
        if (has_bars and index == 0) or not layout.of_figures or not all(row[1:]):
            lines.append(join_cells(row))
            cells.append(cell_edges(row))
        else:
            lines.append(" ".join(row).lstrip())
            cells.append(cell_edges(row, " ") if index >= layout.header_rows else ())
    text = "\n".join(lines)
    columns, header_rows, caption, unit, *_ = layout
    table = Table(
        0, len(text), join_cells(list(columns)), (), tuple(cells), columns, header_rows, caption, unit
    )
    doubt = 0, len(text), "a header of its table may stand over other columns"
    return Document(text, tables=(table,), doubtful=(doubt,) * layout.is_doubtful)


def caption_and_unit(above: list[str], headers: str) -> tuple[str, str]:
    """`above` has the lines between the table and the last one, or the top of the page."""
    above = [line for line in above if line][-LINES_ABOVE:]
    numbered = [line for line in above if _NUMBERED_CAPTION.match(line)]
    # A sentence that has ended belongs to something else, and so does all that is above it.
    ended = [index for index, line in enumerate(above[:-1]) if line.endswith(".") and not is_title_case(line)]
    above = above[ended[-1] + 1 :] if ended else above
    unit = next(
        filter(None, map(stated_unit, (headers.replace("\n", " "), headers, " ".join(above), *above[::-1]))),
        "",
    )
    if numbered:
        return numbered[-1], unit
    named = [line for line in above if not _PERIOD.match(line) and len(stated_unit(line)) < len(line) / 3]
    if named and named[-1].endswith(":"):
        wrapped = takewhile(lambda line: len(line) > _WRAPPED_LINE, named[-2::-1])
        return " ".join([*list(wrapped)[::-1], named[-1]]).rpartition(". ")[2].rstrip(":"), unit
    is_title = named and named[-1][0].isupper() and not named[-1].endswith(".") and len(named[-1]) < 100
    return named[-1] if is_title else "", unit
