"""A page or an image as a JPEG that costs a model no more than a given number of tokens."""

import base64
import io
import math
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image, ImageOps

from notebound.documents.readers import limits

Picture = tuple[str, int]
"""In base64, with its tokens. Where there is none, the functions give the reason instead."""
_PIXELS_A_TOKEN, _TOKENS_BESIDES = 600, 100
"""This errs on the high side of Anthropic's 750 pixels a token, and of OpenAI's 1,024."""
_MOST_PIXELS, _FEWEST_PIXELS, _LONGEST_SIDE = 1_150_000, 100_000, 1568
FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP")
_NO_PICTURE = "only a PDF or an image that is not damaged can be"


def picture_of_file(path: Path, page: int, tokens: int) -> Picture | str:
    try:
        with path.open("rb") as file:
            if b"%PDF-" not in file.read(1024):
                return _of_image(Image.open(file, formats=FORMATS), page, tokens)
        with closing(pdfium.PdfDocument(path)) as pdf:
            if not 1 <= page <= len(pdf):
                return f"it has {len(pdf)} pages"
            pdf.init_forms()
            scale = _LONGEST_SIDE / max(pdf[page - 1].get_size())
            return _fitted(pdf[page - 1].render(scale=scale).to_pil(), tokens)
    except (OSError, ValueError, pdfium.PdfiumError, Image.DecompressionBombError):
        return _NO_PICTURE


def picture_of_image(in_base64: str, tokens: int) -> Picture | str:
    try:
        return _of_image(Image.open(io.BytesIO(base64.b64decode(in_base64)), formats=FORMATS), 1, tokens)
    except (OSError, ValueError, Image.DecompressionBombError):
        return _NO_PICTURE


def as_shown(image: Image.Image) -> Image.Image:
    """As a viewer shows it: upright, on white, and with 16 bits of grey brought into range."""
    shown = ImageOps.exif_transpose(image)
    if shown.mode.startswith("I"):
        shown = shown.convert("I").point(lambda level: level / 256)
    if shown.has_transparency_data:
        shown = Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown.convert("RGBA"))
    return shown


def _of_image(image: Image.Image, page: int, tokens: int) -> Picture | str:
    if not 1 <= page <= (pages := getattr(image, "n_frames", 1)):
        return f"it has {pages} pages"
    image.seek(page - 1)
    if math.prod(image.size) > limits.PIXELS:
        return f"it is over the limit of {limits.PIXELS:,} pixels"
    return _fitted(as_shown(image), tokens)


def _fitted(image: Image.Image, tokens: int) -> Picture | str:
    pixels, most = math.prod(image.size), min((tokens - _TOKENS_BESIDES) * _PIXELS_A_TOKEN, _MOST_PIXELS)
    if most < min(pixels, _FEWEST_PIXELS):
        return "there is no room for it; view one page in a reply, or raise --token-limit"
    scale = min(1, math.sqrt(most / pixels), _LONGEST_SIDE / max(image.size))
    size = max(int(image.width * scale), 1), max(int(image.height * scale), 1)
    image.convert("RGB").resize(size, Image.Resampling.LANCZOS).save(jpeg := io.BytesIO(), "JPEG", quality=80)
    return base64.b64encode(jpeg.getvalue()).decode(), math.prod(size) // _PIXELS_A_TOKEN + _TOKENS_BESIDES
