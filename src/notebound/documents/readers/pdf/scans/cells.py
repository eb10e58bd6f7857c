"""Reads the cells of a table. Tesseract misreads a lone digit in a wide row, so each gets its own line."""

from bisect import bisect_right
from itertools import accumulate

import numpy as np
from PIL import Image

from notebound.documents.readers.pdf.scans import pixels
from notebound.documents.readers.pdf.scans.pixels import Box, Grey
from notebound.documents.readers.pdf.scans.tesseract import Tesseract, Word

SURE_OF_A_FIGURE = 80
_AT_ONCE = 120
_COPIES, _HEIGHT = 3, 30


def read_cells(strip: Grey, top: int, tesseract: Tesseract) -> list[Word]:
    """`strip` has no rules, and starts so far down the page."""
    marks = pixels.ink(strip)
    read: dict[Box, list[Word]] = {piece: [] for piece in pixels.pieces(marks)}
    dashes = [piece for piece in read if pixels.is_a_dash(marks, piece)]
    written = [piece for piece in read if piece not in dashes]
    cuts = {piece: strip[piece.top : piece.bottom, piece.left : piece.right] for piece in written}
    for piece, words in zip(written, _stacked(list(cuts.values()), strip, tesseract), strict=True):
        read[piece] = [word.moved(piece.left, piece.top) for word in words]
    unsure = [piece for piece in written if _needs_a_second_look(read[piece])]
    again = _stacked([_repeated(cuts[piece], strip) for piece in unsure], strip, tesseract)
    for piece, words in zip(unsure, again, strict=True):
        read[piece] = _better(piece, read[piece], words)
    read |= {piece: [_whole(piece, "–", 100)] for piece in dashes}
    return [word.moved(0, top) for words in read.values() for word in words]


def _needs_a_second_look(words: list[Word]) -> bool:
    """It may be sure that a lone 4 is an A."""
    text = _joined(words)
    return len(text) <= 8 and (_least(words) < SURE_OF_A_FIGURE or (len(text) <= 2 and not text.isdigit()))


def _better(piece: Box, first: list[Word], copies: list[Word]) -> list[Word]:
    text = _joined(copies)
    once = text[: len(text) // _COPIES]
    is_surer = _least(copies) > _least(first) or (once.isdigit() and not _joined(first).isdigit())
    is_other = once != _joined(first) or len(first) == 1
    return (
        [_whole(piece, once, _least(copies))]
        if once and once * _COPIES == text and is_surer and is_other
        else first
    )


def _joined(words: list[Word]) -> str:
    return "".join(word.text for word in words)


def _stacked(cuts: list[Grey], strip: Grey, tesseract: Tesseract) -> list[list[Word]]:
    """The words of each cut, placed within it."""
    found: list[list[Word]] = [[] for _ in cuts]
    for first in range(0, len(cuts), _AT_ONCE):
        some = cuts[first : first + _AT_ONCE]
        margin = int(np.median([len(cut) for cut in some]))
        starts = list(accumulate((len(cut) + margin for cut in some), initial=margin))
        stack = np.full(
            (starts[-1], max(cut.shape[1] for cut in some) + 2 * margin), pixels.ground(strip), np.uint8
        )
        for start, cut in zip(starts, some, strict=False):
            stack[start : start + len(cut), margin : margin + cut.shape[1]] = cut
        for word in tesseract.words(pixels.picture(stack), as_lines=True):
            at = min(max(bisect_right(starts, word.level + margin / 2) - 1, 0), len(some) - 1)
            found[first + at].append(word.moved(-margin, -starts[at]))
    return found


def _repeated(cut: Grey, strip: Grey) -> Grey:
    """At another size and several times in a row, which gives a short figure a line to stand on."""
    size = max(cut.shape[1] * _HEIGHT // len(cut), 1), _HEIGHT
    scaled = np.asarray(Image.fromarray(cut).resize(size, Image.Resampling.LANCZOS))
    return np.hstack([scaled, np.full((_HEIGHT, _HEIGHT), pixels.ground(strip), np.uint8)] * _COPIES)


def _least(words: list[Word]) -> float:
    return min((word.confidence for word in words), default=0)


def _whole(piece: Box, text: str, confidence: float) -> Word:
    return Word(text, piece.left, piece.top, piece.right, piece.bottom, confidence, ())
