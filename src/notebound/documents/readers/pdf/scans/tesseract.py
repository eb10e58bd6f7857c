"""Runs tesseract on a grey picture."""

import os
import subprocess
from statistics import mean
from typing import NamedTuple

from notebound.errors import Unreadable

SURE, LEGIBLE = 70, 40
"""Tesseract's confidence, out of 100. Clean print gets over 90, and text upside down about 30."""
_PAGE, _ONE_BLOCK = "1", "6"


class Word(NamedTuple):
    text: str
    left: int
    top: int
    right: int
    bottom: int
    confidence: float
    line: tuple[str, ...]
    """The numbers of its block, its paragraph and its line."""

    def moved(self, across: int, down: int) -> "Word":
        edges = self.left + across, self.top + down, self.right + across, self.bottom + down
        return Word(self.text, *edges, self.confidence, self.line)

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def level(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


class Tesseract(NamedTuple):
    language: str
    seconds: float

    def upright(self, image: bytes) -> tuple[list[Word], bool]:
        """The words, and whether they were upside down. Tesseract turns a page only if it has much text."""
        words = self.words(image)
        if not words or confidence(words) >= SURE:
            return words, False
        header, end, pixels = image.partition(b"\n")
        turned = self.words(header + end + pixels[::-1])
        return (turned, True) if confidence(turned) > confidence(words) else (words, False)

    def words(self, image: bytes, *, as_lines: bool = False) -> list[Word]:
        """`as_lines` looks for no columns, pictures or turn of the page."""
        options = ["-l", self.language, "--psm", _ONE_BLOCK if as_lines else _PAGE]
        table = self.run(["stdin", "stdout", *options, "-c", "tessedit_create_tsv=1"], image)
        # A row is: level, page, block, paragraph, line, word, four measures, confidence, text.
        rows = (row for line in table.split("\n")[1:] if len(row := line.split("\t")) == 12)
        return [_word(row) for row in rows if row[11].strip()]

    def run(self, arguments: list[str], image: bytes = b"") -> str:
        # Files are read in parallel, so more threads only contend.
        environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
        try:
            result = subprocess.run(
                ["tesseract", *arguments],
                input=image,
                capture_output=True,
                timeout=self.seconds,
                env=environment,
            )
        except subprocess.TimeoutExpired as error:
            raise Unreadable(f"OCR took over {self.seconds:g} seconds") from error
        except OSError as error:
            raise Unreadable(f"tesseract did not start: {error.strerror}") from error
        if result.returncode:
            said = " ".join(result.stderr.decode(errors="replace").split())[:160]
            raise Unreadable(f"tesseract failed ({said})")
        return result.stdout.decode(errors="replace")


def grey_picture(width: int, height: int, pixels: bytes) -> bytes:
    """As a PGM, which needs no imaging library."""
    return b"P5 %d %d 255\n" % (width, height) + pixels


def confidence(words: list[Word]) -> float:
    return mean(word.confidence for word in words) if words else 0


def _word(row: list[str]) -> Word:
    left, top, across, down = map(int, row[6:10])
    return Word(row[11].strip(), left, top, left + across, top + down, float(row[10]), tuple(row[2:5]))
