"""A scanned page as a document: its paragraphs, its tables, and the words that OCR may have misread."""

from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from notebound.documents.readers.builder import Builder
from notebound.documents.readers.pdf.scans import pixels, tables
from notebound.documents.readers.pdf.scans.cells import SURE_OF_A_FIGURE, read_cells
from notebound.documents.readers.pdf.scans.pixels import Band, Grey
from notebound.documents.readers.pdf.scans.tesseract import (
    LEGIBLE,
    SURE,
    Tesseract,
    Word,
    confidence,
)
from notebound.documents.readers.pdf.tables.textual import find_tables
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

_MARGIN = 12
_UNSURE, _RAISED = "OCR is unsure of it", "a figure in the scan has a raised part"


class _Table(NamedTuple):
    top: int
    bottom: int
    words: list[Word]
    rows: list[list[str]]
    left: int = 0
    right: int = 0


def read_page(image: bytes, tesseract: Tesseract) -> Document:
    header, _, data = image.partition(b"\n")
    grey = pixels.straightened(np.frombuffer(data, np.uint8).reshape(-1, int(header.split()[1])))
    grey, found = _with_ruled_tables(grey, tesseract)
    words, is_turned = _prose(grey, found, tesseract)
    grey = np.rot90(grey, 2 * is_turned)
    if _run_across(words):
        for top, bottom in list(tables.unruled_tables(words)):
            start = max(top - _MARGIN // 2, 0)
            own = read_cells(pixels.without_lines(grey[start : bottom + _MARGIN // 2]), start, tesseract)
            if confidence(own) >= SURE:
                found.append(_Table(top, bottom, own, tables.unruled_cells(own)))
                words = [word for word in words if not top <= word.level <= bottom]
    every = [*words, *(word for table in found for word in table.words)]
    if every and confidence(every) < LEGIBLE:
        raise Unreadable(
            f"OCR in {tesseract.language!r} made out no words; "
            "for another language, set NOTEBOUND_OCR_LANGUAGE"
        )
    builder = Builder()
    _add_in_order(builder, words, sorted(found))
    is_upright, in_cells = _run_across(words), {word for table in found for word in table.words}
    for word in every:
        has_digits = any(map(str.isdigit, word.text))
        least = SURE_OF_A_FIGURE if has_digits or word in in_cells else LEGIBLE * (len(word.text) > 3)
        if has_digits and is_upright and _is_uneven(grey, word):
            builder.doubt(word.text, _RAISED)
        elif word.confidence < least:
            builder.doubt(word.text, _UNSURE)
    for cell in (cell for table in found for cell in tables.odd_cells(table.rows)):
        builder.doubt(cell, _UNSURE)
    return builder.build(as_found=True)


def _with_ruled_tables(grey: Grey, tesseract: Tesseract) -> tuple[Grey, list[_Table]]:
    """The picture, turned so that its tables can be read. Tesseract takes rules for a drawing."""
    for turns in (0, 2, 1, 3):
        turned = np.rot90(grey, turns)
        read = [_ruled(turned, bands, tesseract) for bands in pixels.ruled_tables(turned)]
        if not any(table.words for table in read):
            break
        if legible := [table for table in read if confidence(table.words) >= SURE]:
            return turned, legible
    return grey, []


def _ruled(grey: Grey, bands: list[Band], tesseract: Tesseract) -> _Table:
    strip = pixels.without_rules(grey, bands)
    words = read_cells(strip, bands[0].top, tesseract)
    left, right = min(band.left for band in bands), max(band.right for band in bands)
    return _Table(bands[0].top, bands[-1].bottom, words, tables.ruled_cells(bands, words, strip), left, right)


def _prose(grey: Grey, found: list[_Table], tesseract: Tesseract) -> tuple[list[Word], bool]:
    if not found:
        return tesseract.upright(pixels.picture(grey))
    rest = grey.copy()
    for table in found:
        rest[max(table.top - _MARGIN, 0) : table.bottom + _MARGIN, table.left : table.right] = pixels.ground(
            grey
        )
    return tesseract.words(pixels.picture(rest)) if pixels.ink(rest).any() else [], False


def _add_in_order(builder: Builder, words: list[Word], waiting: list[_Table]) -> None:
    """Each table goes before the first paragraph that starts below its top."""
    paragraphs: list[str] = []

    def add_prose() -> None:
        text, found = find_tables("\n\n".join(paragraphs))
        builder.include(Document(text, tables=found))
        paragraphs.clear()

    def add_tables(level: float) -> None:
        while waiting and waiting[0].top < level:
            title = paragraphs.pop() if paragraphs else ""  # Apart, so that it can be the table's caption.
            add_prose()
            builder.verbatim(title)
            builder.table(waiting.pop(0).rows)

    for _, together in groupby(words, lambda word: word.line[:2]):
        paragraph = list(together)
        add_tables(paragraph[0].top)
        lines = groupby(paragraph, lambda word: word.line)
        paragraphs.append("\n".join(" ".join(word.text for word in line) for _, line in lines))
    add_tables(float("inf"))
    add_prose()


def _run_across(words: list[Word]) -> bool:
    """False where tesseract turned the page itself, since it gives the places of the page as it was."""
    steps = [b.left >= a.right - 2 for a, b in pairwise(words) if a.line == b.line]
    return 2 * sum(steps) >= len(steps)


def _is_uneven(grey: Grey, word: Word) -> bool:
    """Whether a tall sign stands well off the line of the first, as the 6 of a power does."""
    marks = pixels.ink(grey[max(word.top - 2, 0) : word.bottom + 2, max(word.left - 2, 0) : word.right + 2])
    signs = [np.flatnonzero(marks[:, start:end].any(axis=1)) for start, end in pixels.runs(marks.any(axis=0))]
    tall = [(int(rows[0]), int(rows[-1])) for rows in signs if rows[-1] - rows[0] > 0.45 * word.height]
    if len(tall) < 2 or len(signs) > len(word.text) + 1:
        return False
    lines = accumulate((bottom for _, bottom in tall), min)
    raised = [line - bottom > 0.25 * word.height for line, (_, bottom) in zip(lines, tall[1:], strict=False)]
    return raised[-1] if "%" in word.text else any(raised)  # The upper ring of a true % is not its last part.
