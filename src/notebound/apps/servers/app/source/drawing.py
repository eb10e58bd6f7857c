"""A PDF's page as a picture, and where its characters stand. PDFium may crash, so this runs in a worker."""

import ctypes
import io
import math
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
from pypdfium2 import raw

from notebound.apps.servers.app.source.marking import SPACE, Glyph
from notebound.documents.readers.pdf import ocr

_PIXELS, _OCR_PIXELS = 3_500_000, 8_500_000
_GRID = 100_000


def picture(path: str, number: int) -> bytes:
    with _page(path, number) as page:
        image, content = page.render(scale=_scale(page, _PIXELS)).to_pil(), io.BytesIO()
        image.save(content, "JPEG", quality=90)
    return content.getvalue()


def glyphs(path: str, number: int, scanned: bool) -> tuple[float, list[Glyph]]:
    """The page's width over its height, and its characters or, on a scan, its words."""
    with _page(path, number) as page:
        width, height = page.get_size()
        return width / height, list(_seen(page) if scanned else _printed(page))


@contextmanager
def _page(path: str, number: int) -> Iterator[pdfium.PdfPage]:
    with closing(pdfium.PdfDocument(path)) as pdf:
        pdf.init_forms()
        with closing(pdf[number - 1]) as page:
            yield page


def _scale(page: pdfium.PdfPage, pixels: int) -> float:
    return math.sqrt(pixels / math.prod(page.get_size()))


def _printed(page: pdfium.PdfPage) -> Iterator[Glyph]:
    x, y = ctypes.c_int(), ctypes.c_int()

    def shown(across: float, up: float) -> tuple[float, float]:
        """PDFium allows for the page's turn and its crop."""
        raw.FPDF_PageToDevice(page, 0, 0, _GRID, _GRID, 0, across, up, x, y)
        return x.value / _GRID, y.value / _GRID

    with closing(page.get_textpage()) as characters:
        for index in range(characters.count_chars()):
            code = raw.FPDFText_GetUnicode(characters, index)
            character = chr(code) if code < 0xD800 or 0xE000 <= code < 0x110000 else "\ufffd"
            if character.isspace():
                yield SPACE
                continue
            left, bottom, right, top = characters.get_charbox(index, loose=True)
            (x0, y0), (x1, y1) = shown(left, top), shown(right, bottom)
            box = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
            yield Glyph(character if character.isprintable() else "-", box)


def _seen(page: pdfium.PdfPage) -> Iterator[Glyph]:
    with closing(page.render(scale=_scale(page, _OCR_PIXELS), grayscale=True)) as bitmap:
        found = ocr.placed_words(bitmap.stride, bitmap.height, bytes(bitmap.buffer))
    for word, box in found:
        yield from (Glyph(word, box), SPACE)
