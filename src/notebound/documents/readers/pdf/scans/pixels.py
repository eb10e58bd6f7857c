"""What a picture shows before any OCR: how it leans, where its rules are, and whether it holds writing."""

from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from notebound.documents.readers.pdf.scans.tesseract import grey_picture

Grey = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Span = tuple[int, int]

_EDGE, _INK = 30, 70
"""How far two greys differ at the edge of a pale rule, and between writing and its ground."""
_MOST_LEAN, _LEAST_LEAN = 3.0, 0.1
"""Degrees."""
_POINTS = 20_000
_PIECES_A_LINE, _SHORTEST_RULE = 48, 5
_LOWEST_ROW, _SPECK = 14, 20
_SMALLEST_WRITING, _LARGEST_WRITING = 6, 120
_FEWEST_LETTERS, _LETTERS_OF_A_TEXT = 4, 20


class Box(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int


class Band(NamedTuple):
    """A row of a ruled table, between two rules, with the upright rules that cross it."""

    top: int
    bottom: int
    left: int
    right: int
    uprights: list[Span]


def picture(grey: Grey) -> bytes:
    return grey_picture(grey.shape[1], grey.shape[0], grey.tobytes())


def runs(marks: Mask | np.bool_, gap: int = 0) -> list[Span]:
    """Where a line of marks is set, over gaps up to this long."""
    places = np.flatnonzero(marks)
    breaks = np.flatnonzero(np.diff(places) > gap + 1)
    starts, ends = [*places[:1], *places[breaks + 1]], [*places[breaks], *places[-1:]]
    return [(int(start), int(end) + 1) for start, end in zip(starts, ends, strict=True)]


def ink(grey: Grey) -> Mask:
    """What stands out from the commonest shade, be that white or dark."""
    return np.abs(grey.astype(np.int16) - ground(grey)) > _INK


def ground(grey: Grey) -> int:
    return int(np.median(grey[::3, ::3])) if grey.size else 255


def pieces(marks: Mask, top: int = 0, left: int = 0) -> list[Box]:
    """Each line of each cell: ink with a clear row above and below it, and a wide gap on both sides."""
    found = []
    for upper, lower in runs(marks.any(axis=1), gap=4):
        line = marks[upper:lower]
        spans = runs(line.any(axis=0), gap=min(len(line), _LARGEST_WRITING))
        for start, end in (span for span in spans if line[:, span[0] : span[1]].sum() > _SPECK):
            inner = runs(line[:, start:end].any(axis=1), gap=4)
            if sum(b - a > len(line) / 5 for a, b in inner) > 1 and len(spans) > 1:
                found += pieces(line[:, start:end], top + upper, left + start)
            else:
                edges = top + upper - 1, top + lower + 1, left + start - 1, left + end + 1
                found.append(Box(*(max(edge, 0) for edge in edges)))
    return found


def is_a_dash(marks: Mask, piece: Box) -> bool:
    height = marks[piece.top : piece.bottom, piece.left : piece.right].any(axis=1).sum()
    return bool(2.5 * height < piece.right - piece.left and 4 * height < piece.bottom - piece.top)


def without_lines(grey: Grey) -> Grey:
    """For a table with no upright rules, whose other rules and underlines would be read as signs."""
    marks, cleared = ink(grey), grey.copy()
    for top, bottom in runs(marks.any(axis=1)):
        if bottom - top < _SMALLEST_WRITING + 2:
            cleared[max(top - 1, 0) : bottom + 1] = ground(grey)
    return cleared


def straightened(grey: Grey) -> Grey:
    """Turned by the angle at which its dark points fall into the fewest lines."""
    down, across = np.nonzero(ink(grey[::2, ::2]))
    if not len(down):
        return grey
    chosen = np.random.default_rng(0).integers(len(down), size=_POINTS)
    down, across = down[chosen], across[chosen]

    def sharpness(angle: float) -> int:
        levels = np.rint(down - across * np.tan(np.radians(angle))).astype(int)
        return int((np.bincount(levels - levels.min()) ** 2).sum())

    angle = max(np.arange(-_MOST_LEAN, _MOST_LEAN, 0.04).tolist(), key=sharpness)
    if abs(angle) < _LEAST_LEAN or sharpness(angle) < 1.05 * sharpness(0):
        return grey
    return np.asarray(Image.fromarray(grey).rotate(angle, Image.Resampling.BICUBIC, fillcolor=ground(grey)))


def ruled_tables(grey: Grey) -> list[list[Band]]:
    """Runs of rows that upright rules divide. A row without any, such as a dark header, may adjoin them."""
    tables: list[list[Band]] = [[]]
    left, right = grey.shape[1], 0
    for above, below in pairwise(_rules(grey)):
        if not (tables[-1] and _is_divided(tables[-1][-1])):
            left, right = grey.shape[1], 0
        left, right = min(left, above.left, below.left), max(right, above.right, below.right)
        if below.top - above.bottom < _LOWEST_ROW:
            continue
        band = Band(above.bottom, below.top, left, right, [])
        band.uprights.extend(_uprights(grey, band))
        if _is_divided(band) or len(band.uprights) == 2:
            tables[-1].append(band)
        else:
            tables.append([])
    return [table for table in tables if sum(map(_is_divided, table)) > 1]


def _is_divided(band: Band) -> bool:
    margin = (band.right - band.left) // 12
    return len(band.uprights) > 2 or any(
        band.left + margin < x < band.right - margin for x, _ in band.uprights
    )


def _edges(grey: Grey) -> Mask:
    """Where the shade changes downwards. It finds a white rule on a dark ground, and the edge of a fill."""
    found = np.zeros(grey.shape, bool)
    window = [grey[:-4], grey[1:-3], grey[2:-2], grey[3:-1], grey[4:]]
    found[2:-2] = np.maximum.reduce(window) - np.minimum.reduce(window) > _EDGE
    return found


def _rules(grey: Grey) -> list[Box]:
    height, width = grey.shape
    piece = max(width // _PIECES_A_LINE, 16)
    count = width // piece
    if height < _LOWEST_ROW or count < _SHORTEST_RULE:
        return []
    pieces = _edges(grey)[:, : count * piece].reshape(height, count, piece).mean(axis=2) > 0.97
    long = np.asarray(np.lib.stride_tricks.sliding_window_view(pieces, _SHORTEST_RULE, axis=1).all(axis=2))
    rules = []
    for top, bottom in runs(long.any(axis=1), gap=4):
        starts = np.flatnonzero(long[top:bottom].any(axis=0))
        left, right = (int(starts[0]) - 1) * piece - 4, (int(starts[-1]) + _SHORTEST_RULE + 1) * piece + 4
        rules.append(Box(top, bottom, max(left, 0), min(right, width)))
    return rules


def _uprights(grey: Grey, band: Band) -> list[Span]:
    edges = _edges(grey[band.top : band.bottom, band.left : band.right].T)
    return [(band.left + start, band.left + end) for start, end in runs(edges.mean(axis=1) > 0.93, gap=4)]


def writing(grey: Grey) -> Literal["text", "labels", ""]:
    """Whether a picture is mostly lines of writing, is a drawing with some, or has none, as a photograph."""
    sample = grey[::3, ::3]
    if np.sort(np.bincount(sample.ravel() // 16))[-3:].sum() < 0.7 * sample.size:
        return ""
    marks = ink(grey := straightened(grey))
    for table in ruled_tables(grey):
        marks[max(table[0].top - 9, 0) : table[-1].bottom + 9] = False
        marks[table[0].top : table[-1].bottom] = without_rules(grey, table) < 128
    marks[:, marks.mean(axis=0) > 0.9] = False  # A frame.
    lines = [marks[top:bottom] for top, bottom in runs(marks.any(axis=1))]
    written = [line for line in lines if _letters(line) >= _FEWEST_LETTERS]
    letters = sum(map(_letters, written))
    if letters >= _LETTERS_OF_A_TEXT and 2 * sum(line.sum() for line in written) > marks.sum():
        return "text"
    return "labels" if letters >= _LETTERS_OF_A_TEXT else ""


def _letters(line: Mask) -> int:
    """Roughly how many a strip of ink holds: shapes that are no wider than a word, with thin strokes."""
    if not _SMALLEST_WRITING <= len(line) <= _LARGEST_WRITING:
        return 0
    shapes = [line[:, start:end] for start, end in runs(line.any(axis=0))]
    return sum(
        max(round(1.6 * shape.shape[1] / len(line)), 1)
        for shape in shapes
        if shape.shape[1] < 8 * len(line) and 0.1 < shape.mean() < 0.7
    )


def without_rules(grey: Grey, table: list[Band]) -> Grey:
    """The table's strip of the picture, with each cell black on white and nothing else."""
    strip = np.full((table[-1].bottom - table[0].top, grey.shape[1]), 255, np.uint8)
    for band in table:
        for (_, left), (right, _) in pairwise([(0, band.left), *band.uprights, (band.right, 0)]):
            cell = grey[band.top + 1 : band.bottom - 1, left + 1 : max(right - 1, 0)]
            if cell.size and ink(cell).any():
                contrast = np.abs(cell.astype(np.float32) - ground(cell))
                shades = 255 - np.minimum(contrast / contrast.max(), 1) * 255
                for row in (*range(len(cell))[:4], *range(len(cell))[-4:]):  # What a leaning rule leaves.
                    shades[row] = 255 if np.mean(shades[row] < 200) > 0.2 else shades[row]
                top = band.top + 1 - table[0].top
                strip[top : top + len(cell), left + 1 : right - 1] = shades
    return strip
