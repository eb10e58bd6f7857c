"""The characters of one PDF page, with the faults of PDFium's extraction put right."""

import ctypes
import math
import re
from collections import Counter
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from notebound.documents.readers.pdf.annotations import added_lines, answers
from notebound.documents.readers.pdf.fonts import PageFonts, page_fonts
from notebound.documents.readers.pdf.fractions import fraction_mends
from notebound.documents.readers.pdf.glyphs import Glyphs, PageText
from notebound.documents.readers.pdf.layout import LINE_END_HYPHEN
from notebound.documents.readers.pdf.line_numbers import without_line_numbers
from notebound.documents.readers.pdf.lines import Lines
from notebound.documents.readers.pdf.strikes import with_strikes
from notebound.documents.readers.pdf.tables.blocks import Block
from notebound.documents.readers.pdf.tables.finder import Finder

_OPENING = 400
_CJK = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")
_ALEF_LAM = re.compile("[اأإآ]ل")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MEANINGLESS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")


def page_text(page: pdfium.PdfPage, tables: Finder) -> tuple[list[Block], PageFonts]:
    _turn_upright(page)
    blocks, fonts = _extract(page, tables)
    text = "".join(block.text for block in blocks)
    if (not text.strip() or _CJK.search(text, 0, _OPENING)) and _lay_columns_flat(page):
        blocks, fonts = _extract(page, tables)
    return [b._replace(text=b.text.replace("\r\n", "\n").replace("\r", "\n")) for b in blocks], fonts


def is_garbled(text: str) -> bool:
    """A font with no table of its characters gives glyph numbers: control codes and private characters."""
    sample = text[:: len(text) // _OPENING + 1]
    return len(_MEANINGLESS.findall(sample)) > max(len(sample) / 10, 3)


def without_controls(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def _extract(page: pdfium.PdfPage, tables: Finder) -> tuple[list[Block], PageFonts]:
    with closing(page.get_textpage()) as characters:
        text: str = characters.get_text_range().replace("\xa0", " ").replace("\x02", LINE_END_HYPHEN)
        if "ل" in text:
            # Reversing Arabic into reading order also reverses the two letters of the lam-alef glyph.
            text = _ALEF_LAM.sub(lambda p: p[0][::-1] if _one_glyph(characters, p.start()) else p[0], text)
        glyphs = Glyphs(characters, text)
        lines = Lines(glyphs, text)
        if (bare := without_line_numbers(lines)) != lines.text:
            lines = Lines(glyphs, bare)
        mends = {at: mend for at, mend in glyphs.mended().mends.items() if bare[at] == text[at]}
        mends |= fraction_mends(page, lines)
        mends = with_strikes(page, lines, mends)
        added = added_lines(page)
        placed = answers(added, lines)
        for words, offset in placed.items():
            mends[offset] = f"{mends.get(offset, bare[offset])} {words}"
        mended = PageText(bare, mends)
        blocks, prose = tables.split(characters, lines, mended)
        blocks += [Block(line) for line in added if line not in placed]
        return blocks, page_fonts(glyphs, prose, mended)


def _one_glyph(characters: pdfium.PdfTextPage, offset: int) -> bool:
    origins = set()
    for position in (offset, offset + 1):
        x, y = ctypes.c_double(), ctypes.c_double()
        index = raw.FPDFText_GetCharIndexFromTextIndex(characters, position)
        if not raw.FPDFText_GetCharOrigin(characters, index, x, y):
            return False
        origins.add((x.value, y.value))
    return len(origins) == 1


def _turn_upright(page: pdfium.PdfPage) -> None:
    """PDFium orders a turned page's lines as they are shown, and gives their places as they are drawn."""
    if not page.get_rotation():
        return
    objects = list(page.get_objects(max_depth=1))
    matrices = [run.get_matrix() for run in objects if run.type == raw.FPDF_PAGEOBJ_TEXT]
    turns = Counter(round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4 for matrix in matrices)
    if not turns:
        return
    page.set_rotation(0)
    if turn := turns.most_common(1)[0][0]:
        cosine, sine = ((0, 1), (-1, 0), (0, -1))[turn - 1]
        for shape in objects:
            raw.FPDFPageObj_Transform(shape, cosine, -sine, sine, cosine, 0, 0)


def _lay_columns_flat(page: pdfium.PdfPage) -> bool:
    """Turns vertical writing on its side. Upright, PDFium drops some columns and reverses the rest."""
    runs = list(page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT], max_depth=1))
    boxes = [run.get_bounds() for run in runs]
    if sum(top - bottom > 2 * (right - left) for left, bottom, right, top in boxes) <= len(runs) / 2:
        return False
    for run in runs:
        raw.FPDFPageObj_Transform(run, 0, 1, -1, 0, page.get_height(), 0)
    return True
