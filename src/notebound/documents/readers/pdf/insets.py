"""The pictures on a page that has text of its own."""

import ctypes
import io
import math
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import repeat

import pypdfium2 as pdfium
from pypdfium2 import raw

from notebound.documents.readers import limits
from notebound.documents.readers.containers.pictures import Picture
from notebound.documents.readers.pdf import calls

_NARROWEST = 140
"""Points. A logo or a signature is narrower."""
_CHARACTERS_OF_A_LABEL = 30
_SHAPES_OF_A_GROUP = 50


def has_insets(page: pdfium.PdfPage) -> bool:
    return next(_placed(page), None) is not None


def insets(data: bytes, pages: list[int]) -> Iterator[Picture]:
    """Those of these pages, one at a time, and each once."""
    seen: set[int] = set()
    with closing(pdfium.PdfDocument(data)) as pdf:
        for number in pages:
            with closing(pdf[number - 1]) as page:
                for image, bounds in _placed(page):
                    with suppress(pdfium.PdfiumError):
                        stored = bytes(image.get_data())
                        is_new = hash(stored) not in seen
                        seen.add(hash(stored))
                        if (
                            is_new
                            and _is_bare(page, bounds)
                            and math.prod(image.get_px_size()) <= limits.PIXELS
                        ):
                            yield Picture(
                                stored if image.get_filters() == ["DCTDecode"] else _png(image), number
                            )


def _is_bare(page: pdfium.PdfPage, bounds: tuple[float, ...]) -> bool:
    """A picture with text on it is a background, or a scan that has been read."""
    with closing(page.get_textpage()) as characters:
        return len(characters.get_text_bounded(*bounds).strip()) <= _CHARACTERS_OF_A_LABEL


def _png(image: pdfium.PdfImage) -> bytes:
    image.get_bitmap().to_pil().convert("L").save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def _placed(page: pdfium.PdfPage) -> Iterator[tuple[pdfium.PdfImage, tuple[float, ...]]]:
    """A picture may lie in a group of shapes, whose place then stands for its own."""
    handle = ctypes.byref(page.raw.contents)
    shapes = map(calls.page_object, repeat(handle), range(raw.FPDFPage_CountObjects(page)))
    kinds = bytes(map(calls.object_type, shapes))
    for kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
        order = -1
        while (order := kinds.find(kind, order + 1)) >= 0:
            shape = pdfium.PdfObject(raw.FPDFPage_GetObject(page, order), page=page, pdf=page.pdf)
            bounds = shape.get_bounds()
            if bounds[2] - bounds[0] < _NARROWEST:
                continue
            if isinstance(shape, pdfium.PdfImage):
                yield shape, bounds
            elif raw.FPDFFormObj_CountObjects(shape) <= _SHAPES_OF_A_GROUP:
                inner = page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE], max_depth=3, form=shape)
                yield from ((image, bounds) for image in inner)
