"""Pictures, through OCR. Each frame of a TIFF is a page."""

import hashlib
import io
import math
import re
import warnings
from functools import partial

from PIL import Image, UnidentifiedImageError

from notebound.documents.readers import limits, structure
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.pdf import ocr
from notebound.documents.readers.pdf.scans.tesseract import grey_picture
from notebound.documents.readers.pictures import FORMATS, as_shown
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

_ICON_SIDE, _NARROWEST_INSET, _SIDE_TO_JUDGE = 64, 250, 1000
_SCREEN_PIXELS = 1_500_000
_WORD = re.compile(r"[^\W_]{3}")


def read(source: Source) -> Document:
    if source.is_inset and not _holds_text(source.data):
        return Document("")
    if not source.ocr:
        raise Unreadable("an image, and OCR is switched off")
    image = _open(source.data)
    if max(image.size) <= _ICON_SIDE:
        raise Unreadable("an image too small to hold words")
    digest = hashlib.sha256(source.data).hexdigest()
    pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    builder = Builder()
    for page in range(1, pages + 1):
        image.seek(page - 1)
        limits.check_count(math.prod(image.size), limits.PIXELS, "pixels")
        builder.part(f"page {page} (OCR)", page)
        try:
            seen = ocr.recognise(f"{digest}-{page}", partial(_render, image))
            if not _WORD.search(seen.text):
                if source.is_inset:
                    continue
                raise Unreadable("OCR found no words")
            builder.include(seen)
        except Unreadable as reason:
            builder.warn(f"page {page} not read: {reason}" if pages > 1 else f"an image; {reason}")
    return structure.complete(builder.build())


def _holds_text(data: bytes) -> bool:
    """OCR takes seconds, and makes a jumble of a chart. Raises `Unreadable` for a drawing that has words."""
    try:
        image = _open(data)
        if image.width < _NARROWEST_INSET or math.prod(image.size) > limits.PIXELS:
            return False
        image.draft("L", (image.width * _SIDE_TO_JUDGE // max(image.size), 1))
        grey = as_shown(image).convert("L")
    except (Unreadable, OSError, ValueError, SyntaxError):
        return False
    import numpy as np

    from notebound.documents.readers.pdf.scans.pixels import writing

    kind = writing(np.asarray(grey.reduce(max(grey.width // _SIDE_TO_JUDGE, 1))))
    if kind == "labels":
        raise Unreadable("the words in a chart or drawing that is only a picture")
    return kind == "text"


def _open(data: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            return Image.open(io.BytesIO(data), formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise Unreadable(f"too large: over the limit of {limits.PIXELS:,} pixels; scale it down") from error
    except UnidentifiedImageError as error:
        raise Unreadable("damaged, or not an image; download or save it again") from error


def _render(image: Image.Image) -> bytes:
    """At a size that suits OCR."""
    across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
    shown = as_shown(image)
    # A fax has twice as many dots across as down.
    width, height = shown.width, shown.height * (across / down if down and 1.5 < across / down < 2.5 else 1)
    # Text of a screen's size is misread unless it is enlarged.
    scale = 2 if width * height < _SCREEN_PIXELS else min(1, math.sqrt(ocr.PIXELS / (width * height)))
    size = (math.ceil(width * scale), math.ceil(height * scale))
    return grey_picture(*size, shown.convert("L").resize(size, Image.Resampling.LANCZOS).tobytes())
