import base64
import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from notebound.documents.readers import read_bytes
from notebound.documents.readers.pictures import picture_of_file
from notebound.errors import Unreadable

WORDS = "The deposit is 4,250 pounds"


def picture(text=WORDS, background="white", mode="RGB"):
    image = Image.new(mode, (620, 90), background)
    ImageDraw.Draw(image).text((20, 20), text, "black", ImageFont.load_default(36))
    return image


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def sideways():
    (exif := Image.Exif())[0x0112] = 6
    return saved(picture().rotate(90, expand=True), "JPEG", exif=exif)


@pytest.mark.slow
@pytest.mark.parametrize(
    "make",
    [
        lambda: saved(picture(), "WEBP"),
        lambda: saved(picture(background=(0, 0, 0, 0), mode="RGBA"), "PNG"),
        sideways,
        lambda: saved(picture().rotate(180), "PNG"),
    ],
    ids=["under another ending", "transparent", "turned by the camera", "upside down"],
)
def test_a_picture_is_read_as_a_viewer_shows_it(make):
    assert read_bytes(make(), "a.PNG").text == WORDS + "\n"


@pytest.mark.slow
def test_each_frame_of_a_tiff_is_a_page():
    data = saved(picture(""), "TIFF", save_all=True, append_images=[picture()])
    document = read_bytes(data, "a.tif")
    assert str(document.place(document.text.index("4,250"))) == "page 2 (OCR)"
    assert document.warnings == ("page 1 not read: OCR found no words",)


def test_a_picture_says_why_it_is_not_read(monkeypatch):
    with pytest.raises(Unreadable, match="OCR is switched off"):
        read_bytes(saved(picture(), "PNG"), "a.png", ocr=False)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Unreadable, match="install tesseract"):
        read_bytes(saved(picture(), "PNG"), "a.png")


def test_a_model_is_shown_the_greys_of_a_16_bit_scan(tmp_path):
    Image.new("I;16", (400, 400), 0x4000).save(tmp_path / "scan.png")

    jpeg, _ = picture_of_file(tmp_path / "scan.png", 1, 2000)

    assert Image.open(io.BytesIO(base64.b64decode(jpeg))).getpixel((9, 9)) == (64, 64, 64)
