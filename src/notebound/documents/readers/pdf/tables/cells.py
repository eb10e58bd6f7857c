"""Groups a PDF page's words into cells and rows, by where they stand.

Programs write a table row by row and cell by cell, so the order of the words is already right.
"""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2 as pdfium
from msgspec import Struct
from pypdfium2 import raw

from notebound.documents.readers.pdf import calls
from notebound.documents.readers.pdf.layout import LINE_END_HYPHEN
from notebound.documents.readers.pdf.lines import Box

_WORD = re.compile(rf"[^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?")
_BULLET = re.compile(r"[^\w\s]\s|[^\w\s]$|\(\w{1,4}\)|\w{1,2}[.)]\s")
_INDENT_POINTS = 12
_NARROW_HEIGHTS = 15


class PlacedCell(Struct, gc=False):
    """`start` and `end` are offsets in the page's text. The rest is in points, and of its last line."""

    start: int
    end: int
    left: float
    right: float
    bottom: float
    height: float
    wraps: bool = False

    def overlaps(self, other: "PlacedCell") -> bool:
        return self.left < other.right and other.left < self.right

    def take(self, following: "PlacedCell") -> None:
        self.end, self.bottom = following.end, following.bottom
        self.left, self.right = min(self.left, following.left), max(self.right, following.right)


def has_hanging_lines(boxes: list[Box]) -> bool:
    """Whether text wraps to the right of an id. It is quick, where `rows` asks PDFium about every word."""
    lines = [(round(box.left), box.words) for box in boxes]
    hanging = Counter(
        left
        for (above_left, above), (left, line) in pairwise(lines)
        if left > above_left + _INDENT_POINTS and line[0].isalpha() and not line[-1].isdigit()
        if above[-1] not in ".:" and not _BULLET.match(above)
    )
    # One such line may be a centred heading, but no sentence goes on where that starts.
    return any(hanging[left] + line[0].islower() > 1 for left, line in lines)


def rows(characters: pdfium.PdfTextPage, text: str) -> list[list[PlacedCell]]:
    """All the page's words. A paragraph is a row of one cell."""
    found: list[list[PlacedCell]] = []
    runs = list(_runs(characters, text))
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        last = found[-1][-1] if found else None
        if last and run.left >= last.right and _is_level(found[-1], run):
            found[-1].append(run)
        elif last and last.wraps and _is_narrow(found[-1]) and _is_further_on(last, run):
            last.take(run)
        elif last and _is_next_line(found[-1], run) and not _starts_a_table(found[-1], run, following):
            last.take(run)
            last.wraps = True
        else:
            found.append([run])
    return found


def _is_level(row: list[PlacedCell], run: PlacedCell) -> bool:
    return run.bottom > min(cell.bottom for cell in row) - run.height


def _is_next_line(row: list[PlacedCell], run: PlacedCell) -> bool:
    """Whether the run goes on with the row's last cell. A paragraph below the row reaches further left."""
    cell = row[-1]
    clear = len(row) == 1 or run.left >= row[-2].right
    return clear and cell.overlaps(run) and 0 < cell.bottom - run.bottom < 2 * run.height


def _is_narrow(row: list[PlacedCell]) -> bool:
    """Whether the row's last cell is so narrow that justifying it leaves wide gaps between words."""
    return len(row) > 1 and row[-1].right - row[-1].left < _NARROW_HEIGHTS * row[-1].height


def _is_further_on(cell: PlacedCell, run: PlacedCell) -> bool:
    return cell.overlaps(run) and abs(cell.bottom - run.bottom) < run.height / 2


def _starts_a_table(row: list[PlacedCell], run: PlacedCell, following: PlacedCell | None) -> bool:
    """Two runs side by side under one wide cell start a table below a paragraph."""
    return following is not None and run.right <= following.left < row[-1].right and not _is_narrow(row)


def _runs(characters: pdfium.PdfTextPage, text: str) -> Iterator[PlacedCell]:
    """Words that follow each other on a line, with no more than a space between them."""
    box, handle = raw.FS_RECTF(), characters.raw
    place = ctypes.byref(box)
    words = [word.span() for word in _WORD.finditer(text)]
    # PDFium makes up a space where it finds a gap. Where the file has spaces of its own, that is an edge.
    made_up = {end for _, end in words if calls.is_made_up(handle, end) == 1}
    edges = made_up if len(made_up) < 0.7 * len(words) else set()
    run = None
    for start, end in words:
        calls.character_box(handle, start, place)
        left, bottom, height = box.left, box.bottom, box.top - box.bottom
        calls.character_box(handle, end - 1, place)
        beside = run and abs(bottom - run.bottom) < height / 2 and -height < left - run.right < 0.7 * height
        if run and beside and not (run.end in edges and left - run.right > height / 10):
            run.end, run.right = end, box.right
            continue
        if run:
            yield run
        run = PlacedCell(start, end, left, box.right, bottom, height)
    if run:
        yield run
