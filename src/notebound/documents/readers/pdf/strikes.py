"""Words with a line through them, as in a redline."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator
from itertools import repeat
from typing import Literal, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from notebound.documents.readers.pdf import calls
from notebound.documents.readers.pdf.lines import Box, Lines
from notebound.documents.text.document import STRUCK_OUT

_THICKEST = 3.0
_PALE = 200
_MOST_LATER = 300
_LOWEST, _HIGHEST = 0.32, 0.62
"""Where a strike crosses a line, as a share of its height. An underline is below 0.25."""


class _Stroke(NamedTuple):
    height: float
    left: float
    right: float
    order: int = -1
    """Among the page's objects, if it is one."""


def with_strikes(page: pdfium.PdfPage, lines: Lines, mends: dict[int, str]) -> dict[int, str]:
    """The mends, with each struck-out stretch opened and closed."""
    strokes = sorted([*thin_strokes(page), *_annotated(page)])
    spans: list[list[int]] = []
    heights = [stroke[0] for stroke in strokes]
    for line in lines.all if strokes else ():
        low = bisect_left(heights, line.bottom + _LOWEST * line.height)
        if low == (high := bisect_left(heights, line.bottom + _HIGHEST * line.height, low)):
            continue
        across = map(_Stroke._make, strokes[low:high])
        crossed = ((stroke, span) for stroke in across for span in _crossed(stroke, line, lines))
        for start, end in sorted(span for stroke, span in crossed if _is_seen(stroke, page)):
            if spans and not lines.text[spans[-1][1] : start].strip():
                spans[-1][1] = max(end, spans[-1][1])
            else:
                spans.append([start, end])
    mends = dict(mends)
    for start, end in spans:
        if any(map(str.isalnum, lines.text[start:end])):
            mends[start] = STRUCK_OUT + mends.get(start, lines.text[start])
            mends[end - 1] = mends.get(end - 1, lines.text[end - 1]) + "]"
    return mends


def _crossed(stroke: _Stroke, line: Box, lines: Lines) -> Iterator[tuple[int, int]]:
    """A strike starts and ends with its words. A chart's grid or a table's rule runs past them."""
    if stroke.left < line.left - line.height or stroke.right > line.right + line.height:
        return
    letters = (lines.box(at, at + 1) for at in range(line.start, line.end) if not lines.text[at].isspace())
    hit = [
        box
        for box in letters
        if stroke.left < box.middle < stroke.right
        and _LOWEST < (stroke.height - box.bottom) / (box.height or 1) < _HIGHEST
    ]
    if hit and sum(box.right - box.left for box in hit) > (stroke.right - stroke.left) / 2:
        yield hit[0].start, hit[-1].end


def thin_strokes(page: pdfium.PdfPage) -> Iterator[tuple[float, float, float, int]]:
    """Strokes as plain tuples: a page of tables has thousands."""
    bounds = left, bottom, right, top = [ctypes.c_float() for _ in range(4)]
    places = [ctypes.byref(bound) for bound in bounds]
    handle = ctypes.byref(page.raw.contents)
    # Some programs make each letter an object, so no Python runs for one that is not a path.
    shapes = map(calls.page_object, repeat(handle), range(raw.FPDFPage_CountObjects(page)))
    kinds, order = bytes(map(calls.object_type, shapes)), -1
    while (order := kinds.find(raw.FPDF_PAGEOBJ_PATH, order + 1)) >= 0:
        calls.object_bounds(calls.page_object(handle, order), *places)
        if top.value - bottom.value <= _THICKEST < right.value - left.value:
            yield (top.value + bottom.value) / 2, left.value, right.value, order


def _is_seen(stroke: _Stroke, page: pdfium.PdfPage) -> bool:
    """Pages printed from a browser have rules in the paper's colour, and rules under a later background."""
    if stroke.order < 0:
        return True
    if not _paint(raw.FPDFPage_GetObject(page, stroke.order), pale=_PALE):
        return False
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for index in range(stroke.order + 1, min(raw.FPDFPage_CountObjects(page), stroke.order + _MOST_LATER)):
        shape = raw.FPDFPage_GetObject(page, index)
        raw.FPDFPageObj_GetBounds(shape, left, bottom, right, top)
        covers = left.value <= stroke.left + 1 and right.value >= stroke.right - 1
        if (
            covers
            and bottom.value + _THICKEST < stroke.height < top.value - _THICKEST
            and _paint(shape) == "fill"
        ):
            return False
    return True


def _paint(shape: object, pale: int = 256) -> Literal["fill", "line", ""]:
    """How a path is painted, unless it is pale or can be seen through."""
    fills, strokes = ctypes.c_int(), ctypes.c_int()
    if not raw.FPDFPath_GetDrawMode(shape, fills, strokes):
        return ""
    *colour, alpha = (ctypes.c_uint() for _ in range(4))
    (raw.FPDFPageObj_GetFillColor if fills.value else raw.FPDFPageObj_GetStrokeColor)(shape, *colour, alpha)
    is_faint = alpha.value < _PALE or min(part.value for part in colour) >= pale
    return "" if is_faint else "fill" if fills.value else "line"


def _annotated(page: pdfium.PdfPage) -> Iterator[_Stroke]:
    corners = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT:
            for line in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, line, corners)
                across = corners.x1, corners.x2, corners.x3, corners.x4
                yield _Stroke(
                    (corners.y1 + corners.y2 + corners.y3 + corners.y4) / 4, min(across), max(across)
                )
        raw.FPDFPage_CloseAnnot(annotation)
