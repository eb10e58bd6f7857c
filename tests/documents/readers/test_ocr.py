import shutil

import pypdf
import pytest
from support.documents import make_scanned_pdf

from notebound.documents.library import Library
from notebound.documents.readers import read_document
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
    (cached,) = home.glob("cache/texts/*/*.txt")
    cached.write_text("taken from the cache")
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
