"""Reads a picture of a page with tesseract."""

import contextlib
import hashlib
import os
import shutil
import subprocess
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import mean

from notebound.errors import Unreadable

SECONDS_A_PAGE = 60
PIXELS = 25_000_000
"""A larger picture is scaled down to this."""
PAGES: ContextVar[Path | None] = ContextVar("pages", default=None)
"""The folder that keeps the text of this file's pages, so that each is recognised only once."""

_SURE, _LEGIBLE = 70, 40
"""Tesseract's confidence, out of 100. Clean print gets over 90, and text upside down about 30."""


def setup() -> str:
    """What OCR would read with now, or "" without tesseract. Text cached under another setup is stale."""
    if not shutil.which("tesseract"):
        return ""
    language = os.environ.get("NOTEBOUND_OCR_LANGUAGE")
    return " without ".join([language, *_missing(language)]) if language else "eng"


def recognise(key: str, render: Callable[[], bytes], seconds: float = SECONDS_A_PAGE) -> str:
    """`key` identifies the picture. `render` gives it as a `grey_picture`, if its text is not cached."""
    language, *missing = setup().split(" without ")
    if not language:
        raise Unreadable("install tesseract and put it on the PATH to read scans")
    if missing:
        # Given "deu+eng" and no German, tesseract reads German as English and reports success.
        packs = " ".join(f"tesseract-ocr-{pack.lower().replace('_', '-')}" for pack in missing)
        raise Unreadable(
            f"tesseract has no language pack {' or '.join(map(repr, missing))}; "
            f"install it (on Debian, {packs}) or change NOTEBOUND_OCR_LANGUAGE"
        )
    if not (folder := PAGES.get()):
        return _text(render(), language, seconds)
    cached = folder / f"{hashlib.sha256(f'{key} in {language}'.encode()).hexdigest()}.txt"
    with contextlib.suppress(OSError, UnicodeDecodeError):
        return cached.read_bytes().decode()
    text = _text(render(), language, seconds)
    with contextlib.suppress(OSError):
        draft = cached.with_suffix(f".{os.getpid()}")
        draft.write_bytes(text.encode())
        draft.replace(cached)
    return text


def grey_picture(width: int, height: int, pixels: bytes) -> bytes:
    """As a PGM, which needs no imaging library."""
    return b"P5 %d %d 255\n" % (width, height) + pixels


def placed_words(
    width: int, height: int, pixels: bytes
) -> list[tuple[str, tuple[float, float, float, float]]]:
    """Each word of a grey picture with its left, top, right and bottom, as shares of the picture."""
    language = setup().split(" without ")[0]
    rows, is_turned = _upright(grey_picture(width, height, pixels), language, SECONDS_A_PAGE)
    placed = []
    for row in rows:
        left, top, across, down = map(int, row[6:10])
        if is_turned:
            left, top = width - left - across, height - top - down
        box = left / width, top / height, (left + across) / width, (top + down) / height
        placed.append((row[11].strip(), box))
    return placed


@cache
def _missing(language: str) -> list[str]:
    with contextlib.suppress(Unreadable):
        installed = _run(["--list-langs"], b"", SECONDS_A_PAGE).split()
        return [pack for pack in language.split("+") if pack not in installed]
    return []


def _text(image: bytes, language: str, seconds: float) -> str:
    words, _ = _upright(image, language, seconds)
    if words and _confidence(words) < _LEGIBLE:
        raise Unreadable(
            f"OCR in {language!r} made out no words; for another language, set NOTEBOUND_OCR_LANGUAGE"
        )
    paragraphs = (
        "\n".join(
            " ".join(word[11].strip() for word in line) for _, line in groupby(paragraph, lambda w: w[4])
        )
        for _, paragraph in groupby(words, lambda word: word[1:4])
    )
    return "\n\n".join(paragraphs)


def _upright(image: bytes, language: str, seconds: float) -> tuple[list[list[str]], bool]:
    """The words, and whether they were upside down. Tesseract turns a page only if it has much text."""
    words = _words(image, language, seconds)
    if not words or _confidence(words) >= _SURE:
        return words, False
    header, end, pixels = image.partition(b"\n")
    turned = _words(header + end + pixels[::-1], language, seconds)
    return (turned, True) if _confidence(turned) > _confidence(words) else (words, False)


def _words(image: bytes, language: str, seconds: float) -> list[list[str]]:
    table = _run(
        ["stdin", "stdout", "-l", language, "--psm", "1", "-c", "tessedit_create_tsv=1"], image, seconds
    )
    # A row is: level, page, block, paragraph, line, word, four measures, confidence, text.
    return [row for line in table.split("\n")[1:] if len(row := line.split("\t")) == 12 and row[11].strip()]


def _confidence(words: list[list[str]]) -> float:
    return mean(float(word[10]) for word in words) if words else 0


def _run(arguments: list[str], image: bytes, seconds: float) -> str:
    # Files are read in parallel, so more threads only contend.
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    command = ["tesseract", *arguments]
    try:
        result = subprocess.run(command, input=image, capture_output=True, timeout=seconds, env=environment)
    except subprocess.TimeoutExpired as error:
        raise Unreadable(f"OCR took over {seconds:g} seconds") from error
    except OSError as error:
        raise Unreadable(f"tesseract did not start: {error.strerror}") from error
    if result.returncode:
        said = " ".join(result.stderr.decode(errors="replace").split())[:160]
        raise Unreadable(f"tesseract failed ({said})")
    return result.stdout.decode(errors="replace")
