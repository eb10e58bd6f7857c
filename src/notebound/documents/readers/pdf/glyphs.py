"""Mends the characters whose meaning lies in their position or their font.

Asking PDFium about every character would double the time, so the text picks the few to ask about.
"""

import ctypes
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from notebound.documents.readers import symbols
from notebound.documents.readers.pdf import calls
from notebound.documents.readers.scripts import ORDINAL_ENDING
from notebound.documents.readers.symbols import UNKNOWN

_NUMBER = re.compile(r"[0-9](?:[0-9]++|[.,+−–-](?=[0-9]))++")
_WITH_LETTERS = re.compile(rf"[0-9](?!(?:{ORDINAL_ENDING}|ns)\b)[−–-]?[a-zA-Z]{{1,2}}\b")
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ODD = re.compile(f"[{''.join(_ACCENTS)}\uf020-\uf0ff]")
_CONTROL = re.compile("[\x01\x03-\x08\x0b\x0c\x0e-\x1f]")
_IN_A_WORD = re.compile(r"(?<=\w).|.(?=\w| \d)")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_SYMBOL_FONT = re.compile(rb"(?:\w+\+)?(?P<stand_in>Open)?(?P<name>Symbol|Wingdings(?![ -]?\d))")
_BULLET = re.compile(r"^[\uf06c\uf06e\uf076\uf0a7\uf0d8\uf0fc]\s", re.MULTILINE)
_LEAST_SHIFT = 0.1
"""As a share of the line's height."""
_REACH = 300
_THINNEST = 0.05


class PageText(NamedTuple):
    """Mends are kept beside the text, by offset, so that offsets still lead to PDFium's characters."""

    plain: str
    mends: dict[int, str]

    def between(self, start: int, end: int) -> str:
        pieces = []
        among = range(start, end) if end - start < len(self.mends) else sorted(self.mends)
        for offset in (offset for offset in among if start <= offset < end and offset in self.mends):
            pieces += [self.plain[start:offset], self.mends[offset]]
            start = offset + 1
        return "".join(pieces) + self.plain[start:end]


class _Glyph(NamedTuple):
    left: float
    right: float
    baseline: float
    height: float


class Glyphs:
    def __init__(self, characters: pdfium.PdfTextPage, text: str) -> None:
        self.handle, self._text = characters.raw, text
        self.offsets_agree = len(text) == characters.count_chars()
        self._astral = [] if self.offsets_agree else [found.start() for found in _ASTRAL.finditer(text)]

    def mended(self) -> PageText:
        mends: dict[int, str] = {}
        for number in _NUMBER.finditer(self._text):
            start, end = number.span()
            # PDFium gives a rectangle for each run of text, and a shift starts a new run.
            if calls.count_rectangles(self.handle, self.index(start), end - start) > 1:
                mends.update(self._shifts(start, end))
        for power in _WITH_LETTERS.finditer(self._text):
            if calls.count_rectangles(self.handle, self.index(power.start()), 2) > 1:
                raised = [mend for mend in self._shifts(*power.span()) if not mend[1].startswith("_")]
                mends.update(raised if raised and raised[0][1].startswith("^") else ())
        for odd in _ODD.finditer(self._text):
            mends.update(self._accent(odd.start()) if odd[0] in _ACCENTS else self._symbol(odd.start()))
        for offset, sign in self._unmapped():
            mends[offset] = sign + (
                "" if _CONTROL.match(self._text, offset) else mends.get(offset, self._text[offset])
            )
        return PageText(self._text, mends)

    def _unmapped(self) -> Iterator[tuple[int, str]]:
        """A sign that its font does not name is a control code, which PDFium may leave out of the text."""
        for control in _CONTROL.finditer(self._text):
            if _IN_A_WORD.match(self._text, control.start()):
                yield control.start(), self._by_shape(self.index(control.start()))
        for offset in range(0 if self.offsets_agree else len(self._text)):
            index = self.index(offset) - 1
            is_left_out = (
                index > (self.index(offset - 1) if offset else -1) and offset - 1 not in self._astral
            )
            if is_left_out and raw.FPDFText_GetUnicode(self.handle, index) > 2:
                yield offset, self._by_shape(index)

    def _by_shape(self, index: int) -> str:
        """One flat bar is a minus sign. Any other leaves a trace, unless it is blank and before no figure."""
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        raw.FPDFText_GetCharBox(self.handle, index, left, right, bottom, top)
        if (height := top.value - bottom.value) < _THINNEST:
            return UNKNOWN if chr(raw.FPDFText_GetUnicode(self.handle, index + 1)).isdigit() else " "
        return "−" if 5 * height < right.value - left.value else UNKNOWN

    def _shifts(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """Parts a number from the smaller figures above or below its line: 10^6, 101_2."""
        if self._baseline(start) == self._baseline(end - 1):
            return
        glyphs = [self._glyph(offset) for offset in range(start, end)]
        for offset, (before, glyph) in enumerate(pairwise(glyphs), start + 1):
            rise = glyph.baseline - before.baseline
            is_upright = glyph.left > (before.left + before.right) / 2
            if is_upright and abs(rise) > _LEAST_SHIFT * before.height:
                is_back = glyph.height > before.height * 1.05
                gap = "" if self._text[offset] == "–" else " "
                yield offset, (gap if is_back else "^" if rise > 0 else "_") + self._text[offset]
        if self._text.startswith("\r\n", end) and self._goes_on(glyphs[0], glyphs[-1], end + 2):
            yield from ((end, ""), (end + 1, "" if self._text[end + 2] in " .,;:)" else " "))

    def _goes_on(self, number: _Glyph, mark: _Glyph, offset: int) -> bool:
        """PDFium takes the step down from a raised mark for the end of the line."""
        if offset >= len(self._text):
            return False
        following = self._glyph(offset)
        return (
            abs(following.baseline - number.baseline) < _LEAST_SHIFT * number.height
            and following.left > mark.left
        )

    def _accent(self, offset: int) -> Iterator[tuple[int, str]]:
        """TeX draws an accent as a character of its own, over a letter that may be far off in the text."""
        accent = self._glyph(offset)
        middle = (accent.left + accent.right) / 2
        # Over a small letter it comes just before that. Over a capital it follows the capital's run of text.
        for at in (offset + 1, *range(offset - 1, max(offset - _REACH, -1), -1)):
            letter = self._text[at : at + 1].replace("ı", "i")
            composed = unicodedata.normalize("NFC", letter + _ACCENTS[self._text[offset]])
            if not (letter.isalpha() and len(composed) == 1 and (abs(at - offset) == 1 or letter.isupper())):
                continue
            glyph = self._glyph(at)
            if glyph.left < middle < glyph.right and abs(accent.baseline - glyph.baseline) < glyph.height / 2:
                yield from ((at, composed), (offset, ""))
                yield from ((gap, "") for gap in self._made_up_around(offset, at, glyph))
                return

    def _made_up_around(self, accent: int, letter: int, glyph: _Glyph) -> Iterator[int]:
        """The space or line end that PDFium made up for the jump to an accent, or from it into the word."""
        if letter < accent:
            gap = accent - 1
            while raw.FPDFText_IsGenerated(self.handle, self.index(gap)) == 1:
                yield gap
                gap -= 1
        step = abs(self._glyph(accent + 2).left - glyph.right)
        if self._text.startswith(" ", accent + 1) and step < _LEAST_SHIFT * glyph.height:
            yield accent + 1

    def _symbol(self, offset: int) -> Iterator[tuple[int, str]]:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self.handle, self.index(offset), name, len(name), None)
        if font := _SYMBOL_FONT.match(name.value):
            # LibreOffice draws both fonts with OpenSymbol. A list's bullet is as likely to be from Wingdings.
            is_bullet = font["stand_in"] and _BULLET.match(self._text, offset)
            code = ord(self._text[offset])
            sign = symbols.either(code) if font["stand_in"] else symbols.sign(code, font["name"].decode())
            yield offset, "•" if is_bullet else sign

    def _glyph(self, offset: int) -> _Glyph:
        box = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self.handle, self.index(offset), box)
        return _Glyph(box.left, box.right, self._baseline(offset), box.top - box.bottom)

    def _baseline(self, offset: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self.handle, self.index(offset), x, y)
        return y.value

    def index(self, offset: int) -> int:
        """PDFium leaves some characters out of the text, and counts one outside the basic plane twice."""
        if self.offsets_agree:
            return offset
        return int(
            raw.FPDFText_GetCharIndexFromTextIndex(self.handle, offset + bisect_left(self._astral, offset))
        )
