import io

import pypdf
import pytest
from PIL import Image
from support.documents import make_pdf, make_scanned_pdf

from notebound.apps.servers.app.source import drawing
from notebound.apps.servers.app.source.marking import Glyph, marks, selected, words

BEFORE, QUOTE = "The gate opens at dawn for all of the ships.\n" * 8, "The fee is $450 a month."


def marked(path, before, quote, after="", scanned=False):
    """The words under the marks, and the marks."""
    _, glyphs = drawing.glyphs(str(path), 1, scanned)
    boxes = marks(glyphs, before, quote, after)
    under = [
        text
        for text, (left, top, right, bottom) in words(glyphs)
        if any(b[0] < (left + right) / 2 < b[2] and b[1] < (top + bottom) / 2 < b[3] for b in boxes)
    ]
    return " ".join(under), boxes


@pytest.mark.parametrize("scanned", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("turn", [0, 90, 180])
def test_the_mark_lies_on_the_quotes_ink_however_the_page_is_turned(tmp_path, turn, scanned):
    path = make_scanned_pdf(tmp_path / "a.pdf", [f"{BEFORE}\n{QUOTE}"], [1] if scanned else [])
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(path.read_bytes()))
    writer.pages[0].rotate(turn)
    writer.write(path)

    under, boxes = marked(path, BEFORE, QUOTE, scanned=scanned)

    assert under == QUOTE
    picture = Image.open(io.BytesIO(drawing.picture(str(path), 1))).convert("L")
    for box in boxes:
        pixels = [round(share * size) for share, size in zip(box, picture.size * 2, strict=True)]
        assert picture.crop(pixels).getextrema()[0] < 100


def test_of_two_equal_sentences_the_cited_one_is_marked(tmp_path):
    path = make_pdf(tmp_path / "a.pdf", [f"{QUOTE}\nAnd next year:\n{QUOTE}"])

    (first,) = marked(path, "", QUOTE, f"And next year: {QUOTE}")[1]
    (second,) = marked(path, f"{QUOTE} And next year:", QUOTE)[1]

    assert first[3] < second[1]


def test_a_quote_is_marked_around_what_the_reader_dropped(tmp_path):
    path = make_pdf(tmp_path / "a.pdf", ["11 Rent is due. The land-\n12 lord repairs the roof. No more."])

    assert (
        marked(path, "Rent is due.", "The landlord repairs the roof.")[0]
        == "The land- lord repairs the roof."
    )


def test_words_that_the_page_lacks_get_no_mark(tmp_path):
    assert marked(make_pdf(tmp_path / "a.pdf", [BEFORE]), "", "The penalty doubles each week.") == ("", [])


def test_a_tall_sign_does_not_stretch_the_mark_over_the_next_line():
    glyphs = [
        Glyph("3", (0.1, 0.1, 0.2, 0.2)),
        Glyph("×", (0.2, 0.1, 0.3, 0.3)),
        Glyph("4", (0.3, 0.1, 0.4, 0.2)),
    ]

    assert marks(glyphs, "", "3×4", "") == [(0.1, 0.1, 0.4, 0.2)]


@pytest.mark.parametrize(
    ("text", "before", "selection", "kept"),
    [
        ("See Section 9. Then stop.", "", "See Sec- tion 9.", "See Section 9."),
        ("The fee is (1.5%) a year.", "The fee is (1.", "5", "(1.5%)"),
        ("Rent is due monthly and in advance.", "11", "Rent is due monthly 12 and in advance.", None),
        ("租金每月九百元。押金另计。", "租金", "每月九百元", "每月九百元。"),
    ],
)
def test_a_selection_becomes_the_documents_own_whole_words(text, before, selection, kept):
    assert text[slice(*selected(text, before, selection))] == (kept or text)


def test_a_selection_is_found_at_its_own_place_or_not_at_all():
    text = "One: it is due. Two: it is due. Three: it is due."
    assert selected(text, "One: it is due. Two: ", "it is due.") == (21, 31)
    assert selected(text, "", "Quite other words") is selected(text, "", "…") is None
