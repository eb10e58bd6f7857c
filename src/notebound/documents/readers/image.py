"""Pictures, through OCR. Each frame of a TIFF is a page."""

import hashlib
import io
import math
import re
import warnings
from functools import partial

from PIL import Image, UnidentifiedImageError

from notebound.documents.readers import limits
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.pdf import ocr
from notebound.documents.readers.pictures import FORMATS, as_shown
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

_ICON_SIDE = 64
_SCREEN_PIXELS = 1_500_000
_WORD = re.compile(r"[^\W_]{3}")


def read(source: Source) -> Document:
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
            text = ocr.recognise(f"{digest}-{page}", partial(_render, image))
            if not _WORD.search(text):
                raise Unreadable("OCR found no words")
            builder.verbatim(text)
        except Unreadable as reason:
            builder.warn(f"page {page} not read: {reason}" if pages > 1 else f"an image; {reason}")
    return builder.build()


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
    return ocr.grey_picture(*size, shown.convert("L").resize(size, Image.Resampling.LANCZOS).tobytes())
