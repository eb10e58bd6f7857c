"""PDF, through PDFium. A page without usable text goes to OCR."""

import hashlib
import logging
import math
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import cache
from typing import NamedTuple

import pypdfium2 as pdfium
from msgspec.structs import replace
from pypdfium2 import raw

from notebound.documents.readers import formats, structure
from notebound.documents.readers.builder import Builder, one_line
from notebound.documents.readers.containers.pictures import with_pictures
from notebound.documents.readers.pdf import ocr
from notebound.documents.readers.pdf import outline as pdf_outline
from notebound.documents.readers.pdf.annotations import added_lines
from notebound.documents.readers.pdf.fonts import PageFonts, looks
from notebound.documents.readers.pdf.gibberish import gibberish_lines, is_gibberish
from notebound.documents.readers.pdf.insets import has_insets, insets
from notebound.documents.readers.pdf.layout import mend_hyphens, with_paragraphs
from notebound.documents.readers.pdf.portfolio import with_attachments
from notebound.documents.readers.pdf.scans.tesseract import grey_picture
from notebound.documents.readers.pdf.tables.blocks import Block, written
from notebound.documents.readers.pdf.tables.finder import Finder
from notebound.documents.readers.pdf.tables.textual import find_tables
from notebound.documents.readers.pdf.text import is_garbled, page_text, without_controls
from notebound.documents.readers.source import Source
from notebound.documents.readers.symbols import UNKNOWN
from notebound.documents.text.document import Document, Heading
from notebound.errors import Unreadable

_STAMP_CHARACTERS = 100
_MARGIN, _MARGIN_CHARACTERS = 0.1, 600
"""A longer stamp, such as a court's, stays within this share of the page from its top or bottom."""
_ADDED = re.compile(r"\[(?:comment|typed on the page)\b.*")
_OCR_DPI = 300
_WRONG_FONT = "its font gives no true letters"


class _Page(NamedTuple):
    blocks: list[Block]
    fonts: PageFonts = PageFonts()
    seen: Document | None = None
    """What OCR read."""
    why_unread: str = ""
    has_insets: bool = False
    is_gibberish: bool = False


def read(source: Source) -> Document:
    digest = cache(lambda: hashlib.sha256(source.data).hexdigest())
    with closing(_open(source.data)) as pdf:
        form = pdf.get_formtype()
        if form != raw.FORMTYPE_NONE:
            # Its warning about XFA is no concern: the fields are read from the ordinary form beside that.
            logging.getLogger("pypdfium2").setLevel(logging.ERROR)
            pdf.init_forms()
        finder = Finder()
        pages = [_read_page(pdf, index, finder, digest if source.ocr else None) for index in range(len(pdf))]
        bookmarks = pdf_outline.bookmarks(pdf)
        title, stated = pdf_outline.title(pdf), pdf_outline.metadata(pdf)
    builder = Builder()
    unread: defaultdict[str, list[int]] = defaultdict(list)
    texts = mend_hyphens([block.text for page in pages for block in page.blocks])
    mended = iter(texts)
    for number, page in enumerate(pages, 1):
        builder.part(f"page {number} (OCR)" if page.seen else f"page {number}", number)
        with builder.doubtful(_WRONG_FONT * page.is_gibberish):
            _add_page(builder, page, [next(mended) for _ in page.blocks], bookmarks.get(number, []))
        if page.why_unread:
            unread[page.why_unread].append(number)
    if unread and not any(map(str.strip, texts)) and not any(page.seen for page in pages):
        raise Unreadable(next(iter(unread)))
    for why, numbers in unread.items():
        builder.warn(f"{_name_pages(numbers)} not read: {why}")
    if unnamed := [
        n for n, page in enumerate(pages, 1) if any(UNKNOWN in block.text for block in page.blocks)
    ]:
        builder.warn(f"{_name_pages(unnamed)}: a sign that its font does not name reads {UNKNOWN}")
    if form == raw.FORMTYPE_XFA_FULL:
        builder.warn("an XFA form, of which only the cover may have been read; print it to PDF in Acrobat")
    document = replace(builder.build(), title=one_line(title))
    document = structure.complete(document, looks(document, [page.fonts for page in pages]), stated)
    if pictured := [number for number, page in enumerate(pages, 1) if page.has_insets]:
        document = with_pictures(document, source, insets(source.data, pictured))
    return with_attachments(document, source)


def _add_page(builder: Builder, page: _Page, texts: list[str], bookmarks: list[Heading]) -> None:
    if page.seen:
        builder.include(replace(page.seen, headings=pdf_outline.locate(bookmarks, page.seen.text)))
    for block, text in zip(page.blocks, texts, strict=True):
        if block.layout:
            builder.include(written(text, block.layout))
            continue
        text, tables = find_tables(with_paragraphs(text))
        doubtful = tuple((*line, _WRONG_FONT) for line in gibberish_lines(text))
        headings = pdf_outline.locate(bookmarks, text)
        builder.include(Document(text, headings=headings, tables=tables, doubtful=doubtful))


def _read_page(
    pdf: pdfium.PdfDocument, index: int, tables: Finder, digest: Callable[[], str] | None
) -> _Page:
    """`digest` identifies the file in the OCR cache. Without it there is no OCR."""
    try:
        with closing(pdf[index]) as page:
            rotation = page.get_rotation()
            blocks, fonts = page_text(page, tables)
            page.set_rotation(rotation)
            garbled = is_garbled("".join(block.text for block in blocks))
            blocks = [] if garbled else [Block(without_controls(text), layout) for text, layout in blocks]
            text = "\n".join(block.text for block in blocks).strip()
            printed = _ADDED.sub("", text).strip()
            suspect = is_gibberish(printed)
            if not (garbled or suspect or _is_picture(page, printed)):
                return _Page(blocks, fonts, has_insets=has_insets(page))
            added = [Block(line) for line in added_lines(page)]
            blocks = added if garbled else blocks
            try:
                if not digest:
                    raise Unreadable("OCR is switched off")
                seen = ocr.recognise(f"{digest()}-{index}", lambda: _render(pdf, index))
            except Unreadable as reason:
                why = _WRONG_FONT if suspect else "no text layer"
                return _Page(blocks, why_unread=f"{why}; {reason}", is_gibberish=suspect)
    except pdfium.PdfiumError:
        return _Page([], why_unread="damaged")
    if suspect and is_gibberish(seen.text):  # The page does look so, as a list of codes may.
        return _Page(blocks, fonts)
    if len(seen.text.split()) > len(printed.split()) / (2 if suspect else 1):
        return _Page(added, seen=seen)
    return _Page(blocks, why_unread="" if text else "no text layer; OCR found no words", is_gibberish=suspect)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(formats.LOCKED) from error
        raise Unreadable("damaged, or not a PDF; download or export it again") from error


def _is_picture(page: pdfium.PdfPage, text: str) -> bool:
    """A scan may carry a little real text, such as a page number or a stamp. A blank page is no scan."""
    if len(text) > _MARGIN_CHARACTERS:
        return False
    objects = list(page.get_objects(max_depth=1))
    _, bottom, _, top = page.get_bbox()
    margin = _MARGIN * (top - bottom)
    runs = [o.get_bounds() for o in objects if o.type == raw.FPDF_PAGEOBJ_TEXT]
    in_margins = runs and all(run[3] < bottom + margin or run[1] > top - margin for run in runs)
    if len(text) > _STAMP_CHARACTERS and not in_margins:
        return False
    pictures = [o.get_bounds() for o in objects if o.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM)]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    share = covered / math.prod(page.get_size())
    # Many shapes and no text are letters that were turned into outlines.
    return bool(share > 0.3 if text.strip() else share > 0.02 or len(objects) > 50)


def _render(pdf: pdfium.PdfDocument, index: int) -> bytes:
    """It opens the page again, since reading may have turned it."""
    scale = min(_OCR_DPI / 72, math.sqrt(ocr.PIXELS / math.prod(pdf.get_page_size(index))))
    with closing(pdf[index]) as page, closing(page.render(scale=scale, grayscale=True)) as bitmap:
        return grey_picture(bitmap.stride, bitmap.height, bytes(bitmap.buffer))


def _name_pages(numbers: list[int]) -> str:
    known = set(numbers)
    firsts = [number for number in numbers if number - 1 not in known]
    lasts = [number for number in numbers if number + 1 not in known]
    runs = (f"{a}-{b}" if b > a else str(a) for a, b in zip(firsts, lasts, strict=True))
    return f"{'pages' if len(numbers) > 1 else 'page'} {', '.join(runs)}"
