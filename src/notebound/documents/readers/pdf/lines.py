"""Where the lines of a PDF page stand, and the runs of words in them."""

import ctypes
import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct
from pypdfium2 import raw

from notebound.documents.readers.pdf import calls
from notebound.documents.readers.pdf.glyphs import Glyphs
from notebound.documents.readers.pdf.layout import LINE_END_HYPHEN
from notebound.documents.text.quantities import AFTER_A_FIGURE, DIGITS, MONEY_SIGN, NO_VALUE, YEARLIKE

_FIGURE = re.compile(
    rf"(?:[A-Z]{{0,2}}{MONEY_SIGN}|[(<>≤≥~±+ ]|[−–-](?=(?: |{MONEY_SIGN})*\.?\d))*+"
    rf"(?:\.?{DIGITS}|[—–−-]{{1,3}}|{NO_VALUE}|\.\.\.?|…|\*)"
    rf"(?:{AFTER_A_FIGURE}|\^\w|[(±] ?[−-]?{DIGITS})*+"
)
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_WORD = re.compile(r"\S+")
_PIECE = re.compile(
    r"(?:(?:(?:US)?\$\(?|[€£¥(])\s++(?![$€£¥]))*+\S(?:[^\s$]++|(?<![)\d])\$)*+"
    rf"(?:(?<=[\d)%—])(?<!\b{YEARLIKE})\s++(?:\)?%\)?|\)|bps|pts|\([a-k]\))(?!\S))*+"
)
"""A word, or a figure with its "$" and its "%", however far off they stand."""
_LABEL = re.compile(r"[^\W\d][^\d$€£¥—–\r\n]*[^\W\d](?= )")
_SMALL_TYPE = 8.0
_WIDE, _TYPED_LETTER, _TYPED_GAP = 0.48, 0.75, 2.4
"""The widths of a letter, as shares of its height, and of a gap, in letters."""
_GAP, NARROW_GAP, _NEXT_LINE, _LEADING = 0.5, 0.36, 0.7, 1.6
"""As a share of the line's height. A space is about 0.25."""


class Box(Struct, gc=False):
    """`start` and `end` are offsets in the page's text. The measures are in points."""

    start: int
    end: int
    left: float
    right: float
    bottom: float
    height: float
    words: str = ""
    is_figure: bool = False

    @property
    def top(self) -> float:
        return self.bottom + self.height

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def is_level_with(self, other: "Box") -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return shared > 0.4 * min(self.height, other.height)


class Lines:
    def __init__(self, glyphs: Glyphs, text: str) -> None:
        self.text = text
        self._glyphs, self._box = glyphs, raw.FS_RECTF()
        self._place = ctypes.byref(self._box)
        self._last_bottom = 0.0
        self.all: list[Box] = []
        last = None
        for line in self._lines():
            if line.height < _SMALL_TYPE:  # A font may state no height of its own.
                line.height = max(
                    line.height, min(1.5 * (line.right - line.left) / len(line.words), _SMALL_TYPE)
                )
            # PDFium starts a new line after a raised mark.
            if last and line.left >= last.right - 1 and line.is_level_with(last):
                last.end, last.right, last.words = line.end, line.right, f"{last.words} {line.words}"
            else:
                self.all.append(last := line)

    def _lines(self) -> Iterator[Box]:
        """PDFium misses the end of a line that ends in a blank. This puts it into `text`."""
        for found in _LINE.finditer(self.text):
            line = self.box(*found.span())
            # A word that is broken by a hyphen holds two lines together on purpose.
            reach = (_NEXT_LINE + _LEADING * line.words.count(LINE_END_HYPHEN)) * max(
                line.height, _SMALL_TYPE
            )
            is_broken = abs(self._last_bottom - line.bottom) > reach and self._is_upright(line)
            start = line.start
            for before, word in pairwise(self.words(line) if is_broken else ()):
                if abs(word.bottom - before.bottom) > _NEXT_LINE * max(
                    word.height, before.height, _SMALL_TYPE
                ):
                    self.text = f"{self.text[: before.end]}\n{self.text[before.end + 1 :]}"
                    yield self.box(start, before.end)
                    start = word.start
            yield line if start == line.start else self.box(start, line.end)

    def _is_upright(self, line: Box) -> bool:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._glyphs.handle, self._glyphs.index(line.start), matrix)
        return bool(abs(matrix.b) < matrix.a / 100)

    def box(self, start: int, end: int) -> Box:
        """As high as its first character."""
        box, glyphs = self._box, self._glyphs
        first, last = (
            (start, end - 1) if glyphs.offsets_agree else (glyphs.index(start), glyphs.index(end - 1))
        )
        calls.character_box(glyphs.handle, last, self._place)
        right, self._last_bottom = box.right, box.bottom
        calls.character_box(glyphs.handle, first, self._place)
        bottom = box.bottom
        return Box(start, end, box.left, right, bottom, box.top - bottom, self.text[start:end])

    def words(self, line: Box) -> list[Box]:
        return [self.box(*word.span()) for word in _WORD.finditer(self.text, line.start, line.end)]

    def runs(self, line: Box, widest_space: float = _GAP) -> list[Box]:
        """Words with no more than a space between them."""
        last = self._label(line)
        # A typewriter's space is as wide as a letter, and justified text has two of them.
        letter = (line.right - line.left) / (line.end - line.start) / (line.height or 1)
        if _WIDE < letter < _TYPED_LETTER and "   " not in line.words and self._is_typed(line):
            widest_space = _TYPED_GAP * letter
        runs = [last] if last else []
        for piece in _PIECE.finditer(self.text, last.end if last else line.start, line.end):
            word = self.box(*piece.span())
            if last and -1 < (gap := (word.left - last.right) / (line.height or 1)) < widest_space:
                is_next_figure = last.words[-1] in "0123456789)%" and word.words[0] in "0123456789$("
                if not is_next_figure or (
                    gap < NARROW_GAP and not (word.words[0] == "$" and is_figure(last))
                ):
                    last.end, last.right, last.words = word.end, word.right, f"{last.words} {word.words}"
                    continue
            runs.append(last := word)
        for run in runs:
            run.words = " ".join(run.words.split())
            run.is_figure = is_figure(run)
        return runs

    def _is_typed(self, line: Box) -> bool:
        """Whether its first letters are all as wide as each other."""
        offsets = range(line.start, min(line.start + 8, line.end))
        boxes = [box for at in offsets if (box := self.box(at, at + 1)).words.isalpha()]
        return len(boxes) > 2 and len({round(box.right - box.left, 1) for box in boxes}) == 1

    def _label(self, line: Box) -> Box | None:
        """The words that open a line, if they were written in one go and take up no room for a gap."""
        if not (found := _LABEL.match(self.text, line.start, line.end)):
            return None
        label, glyphs = self.box(*found.span()), self._glyphs
        is_one_piece = calls.count_rectangles(glyphs.handle, glyphs.index(label.start), len(label.words)) == 1
        return (
            label
            if is_one_piece and label.right - label.left < _WIDE * label.height * len(label.words)
            else None
        )


def is_figure(box: Box) -> bool:
    return _FIGURE.fullmatch(box.words) is not None
