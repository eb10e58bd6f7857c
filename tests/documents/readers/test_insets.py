"""Writing that a file holds only as a picture, or under the wrong letters."""

import base64
import random
import shutil
import zlib

import docx
import pytest
from PIL import Image, ImageDraw
from support.documents import make_pdf, text_stream, write_pdf
from support.scans import FONT, TABLE, as_png, table_picture

from notebound.documents.readers import limits, read_document

needs_ocr = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("tesseract"), reason="needs tesseract")]
INTRO = "The figures for the spring are in the table below, which the harbour office sent to us in May. " * 2


def holding(tmp_path, ending, picture):
    path, png = tmp_path / f"a.{ending}", as_png(picture)
    encoded = base64.encodebytes(png).decode()
    if ending == "docx":
        (tmp_path / "a.png").write_bytes(png)
        (document := docx.Document()).add_paragraph(INTRO)
        document.add_picture(str(tmp_path / "a.png"))
        document.save(path)
    elif ending == "pdf":
        pixels = zlib.compress(picture.tobytes()).hex().encode()
        drawn = b" q 400 0 0 200 50 300 cm BI /W %d /H %d /BPC 8 /CS /G /F [/AHx /Fl] ID %s> EI Q"
        write_pdf(path, [text_stream(INTRO) + drawn % (*picture.size, pixels)])
    else:
        mail = (
            f"Content-Type: multipart/related; boundary=b\n\n--b\n\n{INTRO}\n--b\nContent-Type: image/png\n"
        )
        mail += f"Content-ID: <a>\nContent-Transfer-Encoding: base64\n\n{encoded}--b--"
        rtf = rf"{{\rtf1 {INTRO}{{\pict\pngblip {png.hex()}}}}}"
        path.write_text(
            {"eml": mail, "rtf": rtf, "html": f'{INTRO}<img src="data:image/png;base64,{encoded}">'}[ending]
        )
    return path


@pytest.mark.parametrize("ending", ["docx", "pdf", "eml", "rtf", "html"])
@pytest.mark.parametrize("ocr", [False, pytest.param(True, marks=needs_ocr)])
def test_a_pasted_table_is_read_as_doubtful_or_else_named(tmp_path, ending, ocr):
    document = read_document(holding(tmp_path, ending, table_picture()), ocr=ocr)

    assert not document.doubt(0, len(INTRO) - 2)
    if ocr:
        at = document.text.index(TABLE)
        assert document.doubt(at, at + 1) == "it was read from a picture"
        assert "picture" in str(document.place(at)) and not document.warnings
    else:
        assert "not read: an image, and OCR is switched off" in document.warnings[0]


def test_a_chart_with_words_is_named_and_a_photograph_is_not(tmp_path):
    chart = Image.new("L", (900, 600), "white")
    draw = ImageDraw.Draw(chart)
    draw.text((50, 20), "Crossings in each month of the year", "black", FONT)
    draw.pieslice((200, 100, 700, 580), 0, 300, "grey")
    photograph = Image.frombytes("L", (30, 20), random.Random(1).randbytes(600)).resize((900, 600))

    assert "chart or drawing" in read_document(holding(tmp_path, "docx", chart)).warnings[0]
    assert not read_document(holding(tmp_path, "docx", photograph)).warnings


def test_pictures_past_the_limit_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PICTURES", 0)
    assert "only 0 pictures" in read_document(holding(tmp_path, "docx", table_picture())).warnings[0]


LEASE = "The tenant shall pay the rent monthly, and must keep the garden and the windows in good repair. " * 2


@pytest.mark.parametrize("shift", [3, -29, 127])
@pytest.mark.parametrize("ocr", [False, pytest.param(True, marks=needs_ocr)])
def test_a_font_that_names_the_wrong_letters_is_read_by_ocr_or_is_doubtful(tmp_path, shift, ocr):
    mapping = b"/CIDInit begincmap 1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange "
    mapping += b"<41> <7a> <%04x> endbfrange endcmap" % (0x41 + shift)
    font = b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 7 0 R >>"

    document = read_document(write_pdf(tmp_path / "a.pdf", [text_stream(LEASE), mapping], font), ocr=ocr)

    if ocr:
        assert "keep the garden" in document.text
    else:
        assert document.doubt(0, 1) == "its font gives no true letters" and "page 1" in document.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        LEASE,
        "Mietverträge enthalten Schriftstücke, Geschichtsschreibung und Rechtsprechung für Herbstzeiten. "
        * 2,
        "Najemca bedzie placic czynsz przed pietnastym dniem miesiaca wszystkich szczególnych przypadkach. "
        * 2,
        "Serve HTTP with HTML, JSON and PDFs over SMTP; check MSFT, NVDA, GAAP and EBITDA before filing. "
        * 2,
    ],
)
def test_true_letters_are_not_doubted(tmp_path, text):
    document = read_document(make_pdf(tmp_path / "a.pdf", [text]), ocr=False)
    assert (document.doubtful, document.warnings) == ((), ())
