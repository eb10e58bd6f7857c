"""Reads a picture of a page with tesseract."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from pathlib import Path

import msgspec

from notebound.documents.readers.pdf.scans.tesseract import Tesseract, grey_picture
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

SECONDS_A_PAGE = 60
PIXELS = 25_000_000
"""A larger picture is scaled down to this."""
PAGES: ContextVar[Path | None] = ContextVar("pages", default=None)
"""The folder that keeps the text of this file's pages, so that each is recognised only once."""


def setup() -> str:
    """What OCR would read with now, or "" without tesseract. Text cached under another setup is stale."""
    if not shutil.which("tesseract"):
        return ""
    language = os.environ.get("NOTEBOUND_OCR_LANGUAGE")
    return " without ".join([language, *_missing(language)]) if language else "eng"


def recognise(key: str, render: Callable[[], bytes], seconds: float = SECONDS_A_PAGE) -> Document:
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
    from notebound.documents.readers.pdf.scans.page import read_page

    if not (folder := PAGES.get()):
        return read_page(render(), Tesseract(language, seconds))
    cached = folder / f"{hashlib.sha256(f'{key} in {language}'.encode()).hexdigest()}.json"
    with contextlib.suppress(OSError, ValueError):
        return msgspec.json.decode(cached.read_bytes(), type=Document)
    page = read_page(render(), Tesseract(language, seconds))
    with contextlib.suppress(OSError):
        draft = cached.with_suffix(f".{os.getpid()}")
        draft.write_bytes(msgspec.json.encode(page))
        draft.replace(cached)
    return page


def placed_words(
    width: int, height: int, pixels: bytes
) -> list[tuple[str, tuple[float, float, float, float]]]:
    """Each word of a grey picture with its left, top, right and bottom, as shares of the picture."""
    tesseract = Tesseract(setup().split(" without ")[0], SECONDS_A_PAGE)
    words, is_turned = tesseract.upright(grey_picture(width, height, pixels))
    placed = []
    for word in words:
        left, top, right, bottom = (
            word.left / width,
            word.top / height,
            word.right / width,
            word.bottom / height,
        )
        box = (1 - right, 1 - bottom, 1 - left, 1 - top) if is_turned else (left, top, right, bottom)
        placed.append((word.text, box))
    return placed


@cache
def _missing(language: str) -> list[str]:
    with contextlib.suppress(Unreadable):
        installed = Tesseract(language, SECONDS_A_PAGE).run(["--list-langs"]).split()
        return [pack for pack in language.split("+") if pack not in installed]
    return []
