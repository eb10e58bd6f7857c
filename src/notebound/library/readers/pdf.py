"""PDF, through PDFium. A page without usable text goes to OCR."""

import hashlib
import math
import re
from collections import defaultdict
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from notebound.library.document import Document, Unreadable
from notebound.library.readers import formats, ocr
from notebound.library.readers.builder import Builder
from notebound.library.readers.pdf_layout import mend_hyphens, with_paragraphs
from notebound.library.readers.pdf_text import is_garbled, page_text, without_controls
from notebound.library.readers.source import Source

_STAMP_CHARACTERS = 100
_OCR_DPI = 300
_OCR_PIXELS = 25_000_000
_PLACEHOLDER_TITLE = re.compile(r"^\W*(untitled|anonymous|microsoft \w+ -|powerpoint)|\.\w{3,4}$|^\S*$", re.I)


def read(source: Source) -> Document:
    pages: list[str] = []
    scanned: list[int] = []
    unread: defaultdict[str, list[int]] = defaultdict(list)
    with closing(_open(source.data)) as pdf:
        for number in range(1, len(pdf) + 1):
            pages.append("")
            try:
                with closing(pdf[number - 1]) as page:
                    text = page_text(page)
                    garbled = is_garbled(text)
                    pages[-1] = "" if garbled else without_controls(text)
                    if garbled or _is_picture(page, text):
                        scanned.append(number)
            except pdfium.PdfiumError:
                unread["damaged"].append(number)
        recognised = set()
        digest = hashlib.sha256(source.data).hexdigest() if scanned else ""
        for number in scanned:
            try:
                text = _recognise(source, pdf, number, digest)
            except Unreadable as reason:
                unread[f"no text layer; {reason}"].append(number)
                continue
            if len(text.split()) > len(pages[number - 1].split()):
                pages[number - 1] = text
                recognised.add(number)
        title = pdf.get_metadata_value("Title")
    if unread and not any(map(str.strip, pages)):
        raise Unreadable(next(iter(unread)))
    builder = Builder()
    for number, text in enumerate(mend_hyphens(pages), 1):
        builder.part(f"page {number} (OCR)" if number in recognised else f"page {number}", number)
        builder.verbatim(text if number in recognised else with_paragraphs(text))
    for why, numbers in unread.items():
        builder.warn(f"{_name_pages(numbers)} not read: {why}")
    return builder.build("" if _PLACEHOLDER_TITLE.search(title) else title)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(formats.LOCKED) from error
        raise Unreadable("damaged, or not a PDF; download or export it again") from error


def _is_picture(page: pdfium.PdfPage, text: str) -> bool:
    """A scan may carry a little real text, such as a page number or a stamp. A blank page is no scan."""
    if len(text) > _STAMP_CHARACTERS:
        return False
    objects = list(page.get_objects(max_depth=1))
    pictures = [o.get_bounds() for o in objects if o.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM)]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    share = covered / math.prod(page.get_size())
    # Many shapes and no text are letters that were turned into outlines.
    return bool(share > 0.3 if text.strip() else share > 0.02 or len(objects) > 50)


def _recognise(source: Source, pdf: pdfium.PdfDocument, number: int, digest: str) -> str:
    if not source.ocr:
        raise Unreadable("OCR is switched off")
    text = ocr.recognise(f"{digest}-{number}", lambda: _render(pdf, number))
    if not text:
        raise Unreadable("OCR found no words")
    return text


def _render(pdf: pdfium.PdfDocument, number: int) -> bytes:
    """The page as a PGM image, which needs no imaging library."""
    with closing(pdf[number - 1]) as page:
        scale = min(_OCR_DPI / 72, math.sqrt(_OCR_PIXELS / math.prod(page.get_size())))
        with closing(page.render(scale=scale, grayscale=True)) as bitmap:
            return b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + bytes(bitmap.buffer)


def _name_pages(numbers: list[int]) -> str:
    known = set(numbers)
    firsts = [number for number in numbers if number - 1 not in known]
    lasts = [number for number in numbers if number + 1 not in known]
    runs = (f"{a}-{b}" if b > a else str(a) for a, b in zip(firsts, lasts, strict=True))
    return f"{'pages' if len(numbers) > 1 else 'page'} {', '.join(runs)}"
