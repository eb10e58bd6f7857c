"""Which lines of a PDF are set larger or bolder than its body text."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from pypdfium2 import raw

from notebound.documents.readers.pdf import calls
from notebound.documents.readers.pdf.glyphs import Glyphs, PageText
from notebound.documents.readers.pdf.layout import LINE_END_HYPHEN
from notebound.documents.readers.pdf.lines import Box
from notebound.documents.readers.structure.marks import Look
from notebound.documents.text.document import Document

_LINE = re.compile(r"\S.*")
_LAST_LETTER = re.compile(r".*([^\W\d_])")
_BOLD = re.compile(rb"bold|black|heavy|demi|semib|medi\b|[-.]B[dI]?(?:\+|$)|CMBX|SFBX", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|obli|[-.]B?It?(?:\+|$)|CMTI", re.IGNORECASE)
_ITALIC_FLAG = 0x40
_NAME_BYTES = 128
_EVERY = 5
_LONG_LINE = 40
_LONGEST_HEADING_LINE = 140


class Font(NamedTuple):
    points: float
    bold: bool
    italic: bool


class PageFonts(NamedTuple):
    of_lines: Mapping[str, Font] = {}
    """By the line's words, for those that are not set like the running text around them."""
    of_text: tuple[Font, ...] = ()
    """One for each of a sample of the long lines."""


def page_fonts(glyphs: Glyphs, lines: list[Box], text: PageText) -> PageFonts:
    name, flags, matrix = ctypes.create_string_buffer(_NAME_BYTES), ctypes.c_int(), raw.FS_MATRIX()
    handle, size = glyphs.handle, ctypes.c_ulong(_NAME_BYTES)
    to_flags, to_matrix = ctypes.byref(flags), ctypes.byref(matrix)

    def font_at(offset: int) -> Font:
        index = glyphs.index(offset)
        calls.character_font(handle, index, name, size, to_flags)
        calls.character_matrix(handle, index, to_matrix)
        return _font(
            name.value, flags.value, calls.character_size(handle, index) * math.hypot(matrix.c, matrix.d)
        )

    of_text = tuple(font_at(line.start) for line in lines[::_EVERY] if len(line.words) > _LONG_LINE)
    usual = max(set(of_text), key=of_text.count) if len(of_text) > 3 else None
    of_lines = {}
    goes_on = False
    for line in lines:
        may_start = not line.words[0].islower() and len(line.words) < _LONGEST_HEADING_LINE
        if not (may_start or goes_on):
            continue
        font = font_at(line.start)
        if not (goes_on := font != usual):
            continue
        last = _LAST_LETTER.match(text.plain, line.start, line.end)
        if last and font.points >= (end := font_at(last.start(1))).points > 0.7 * font.points:
            words = text.between(line.start, line.end) if text.mends else text.plain[line.start : line.end]
            whole = (
                font if font == end else Font(end.points, font.bold and end.bold, font.italic and end.italic)
            )
            of_lines.update(dict.fromkeys(map(_key, words.split("\r\n")), whole))
    return PageFonts(of_lines, of_text)


@lru_cache(maxsize=1024)
def _font(name: bytes, flags: int, points: float) -> Font:
    return Font(
        round(abs(points), 1), bool(_BOLD.search(name)), bool(flags & _ITALIC_FLAG or _ITALIC.search(name))
    )


def looks(document: Document, pages: list[PageFonts]) -> dict[int, Look]:
    """By offset. `pages` has the fonts of each page of the file in turn."""
    used = Counter(font for page in pages for font in page.of_text)
    if used.total() < _EVERY:
        used.update(
            font for page in pages for words, font in page.of_lines.items() if len(words) > _LONG_LINE
        )
    used = used or Counter(font for page in pages for font in page.of_lines.values())
    if not used or not (body := max(used, key=lambda font: (used[font], -font.points))).points:
        return {}
    found = {}
    ends = [*(part.start for part in document.parts[1:]), len(document.text)]
    for part, end in zip(document.parts, ends, strict=False):
        fonts = pages[part.page - 1].of_lines if part.page else {}
        set_apart = {words: look for words, font in fonts.items() if (look := _look(font, body))}
        for line in _LINE.finditer(document.text, part.start, end) if set_apart else ():
            if look := set_apart.get(_key(line[0])):
                found[line.start()] = look
    return found


@lru_cache(maxsize=1024)
def _look(font: Font, body: Font) -> Look | None:
    size = round(font.points / body.points, 2)
    look = Look(size if size > 1.08 else 1.0, font.bold and not body.bold, font.italic and not body.italic)
    return look if look != Look() and size > 0.85 else None


def _key(line: str) -> str:
    """The same before and after a line-end hyphen is mended."""
    return line.replace(LINE_END_HYPHEN, "").replace("-", "").strip()
