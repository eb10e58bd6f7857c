import shutil

import pypdf
import pytest
from PIL import Image, ImageDraw, ImageFont
from support.documents import make_scanned_pdf
from support.scans import FONT, TABLE, as_png, table_picture

from notebound.documents.library import Library
from notebound.documents.readers import read_bytes, read_document
from notebound.documents.readers.pdf import ocr
from notebound.errors import Unreadable

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("tesseract"), reason="tesseract is not on the PATH"),
]
FACT = "The northern reservoir holds 412 million litres."


@pytest.fixture
def scan(tmp_path):
    return make_scanned_pdf(tmp_path / "a.pdf", ["This page has real text.", FACT], [2])


def test_a_scanned_page_is_read_and_its_place_says_how(scan):
    document = read_document(scan)
    place = document.place(document.text.index(FACT))
    assert (place.page, str(place), document.warnings) == (2, "page 2 (OCR)", ())


def test_a_page_is_recognised_only_once_and_goes_with_its_file(scan, home):
    Library(scan.parent).refresh()
    (cached,) = home.glob("cache/texts/*/*.json")
    cached.write_text('{"text": "taken from the cache"}')
    cached.with_name("text").unlink()
    assert "taken from the cache" in Library(scan.parent).document(scan.name).text
    scan.unlink()
    Library(scan.parent).refresh()
    assert not cached.exists()


def test_a_missing_language_is_reported(scan, monkeypatch):
    monkeypatch.setenv("NOTEBOUND_OCR_LANGUAGE", "zzz+eng")
    assert "no language pack 'zzz'; install it" in read_document(scan).warnings[0]
    assert ocr.setup() != "zzz+eng", "text that was read without the pack is stale once it is there"


def test_a_short_scan_that_is_upside_down_is_read(scan):
    writer = pypdf.PdfWriter(clone_from=scan)
    writer.pages[1].rotate(180)
    writer.write(scan)
    assert FACT in read_document(scan).text


def test_a_page_that_takes_too_long_is_given_up():
    with pytest.raises(Unreadable, match="OCR took over"):
        ocr.recognise("key", lambda: b"P5 2000 2000 255\n" + bytes(4_000_000), seconds=0.001)


@pytest.mark.parametrize(
    "drawn",
    [
        {},
        {"header": "black"},
        {"header": "silver", "lean": 1.5},
        {"lean": 180},
        {"lean": 90},
        {"rules": "down"},
        {"rules": "across"},
        {"rules": "none", "lean": -1},
    ],
    ids=str,
)
def test_a_scanned_table_keeps_its_cells(drawn):
    document = read_bytes(as_png(table_picture(**drawn)), "a.png")

    assert (
        document.text
        == f"These ferries sailed in the spring.\n\n{TABLE}\n\nThe rest stayed in the harbour.\n"
    )
    assert document.row_at(document.text.index("86.7")).cells[-1].header == "On time"


def test_a_power_in_a_scan_is_doubtful_and_a_plain_figure_is_not():
    image = Image.new("L", (1400, 300), "white")
    draw, words = ImageDraw.Draw(image), "In 2019 the 45 tanks (12%) held 10"
    draw.text((50, 100), words, "black", FONT)
    draw.text((53 + FONT.getlength(words), 96), "6", "black", ImageFont.load_default(26))

    document = read_bytes(as_png(image), "a.png")

    assert [start for start, _, _ in document.doubtful] == [len(words) - 2]
