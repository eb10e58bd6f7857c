import pypdf
import pytest
from pypdf.annotations import FreeText, Text
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject, TextStringObject
from support.documents import make_pdf, text_stream, write_pdf

from notebound.documents.readers import read_document

NOTICE = b"BT /F1 11 Tf 72 760 Td (The tenant must give thirty sixty days of notice.) Tj ET "
STRIKE = b".6 w 177.8 763.3 m 201.6 763.3 l S "
LINES = [
    "We followed two flocks of upland sheep through three winters and",
    "weighed every animal each month. Those with a shelter lost on average",
    "4.2 kilograms less than those that were kept out on the open hill, and",
    "their lambs were heavier at birth than the lambs of the other ewes,",
    "although the effect had gone by the time that they were weaned.",
]


def text_of(tmp_path, stream, **font):
    return read_document(write_pdf(tmp_path / "a.pdf", [stream], **font), ocr=False).text


def edited(path, edit):
    writer = pypdf.PdfWriter(clone_from=path)
    edit(writer)
    writer.write(path)
    return read_document(path)


@pytest.mark.parametrize("stroke", [STRIKE, b"1 0 0 rg 177.8 763 23.8 .6 re f"])
def test_a_word_with_a_line_through_it_is_marked(tmp_path, stroke):
    assert "give [struck out: thirty] sixty days" in text_of(tmp_path, NOTICE + stroke)


@pytest.mark.parametrize(
    "drawn",
    [
        STRIKE.replace(b"763.3", b"758.5"),
        b"20 763.3 m 590 763.3 l S ",
        b"q 1 G " + STRIKE + b"Q ",
        STRIKE + b"q .9 g 60 750 300 30 re f Q ",
    ],
    ids=["underline", "rule", "white", "painted over"],
)
def test_other_lines_strike_nothing_out(tmp_path, drawn):
    assert "give thirty sixty days" in text_of(tmp_path, drawn + NOTICE)


def test_a_strike_that_a_reviewer_added_is_marked(tmp_path):
    corners = ArrayObject(map(FloatObject, [177.8, 769, 201.6, 769, 177.8, 757, 201.6, 757]))
    strike = DictionaryObject(
        {NameObject("/Subtype"): NameObject("/StrikeOut"), NameObject("/QuadPoints"): corners}
    )
    document = edited(write_pdf(tmp_path / "a.pdf", [NOTICE]), lambda pdf: pdf.add_annotation(0, strike))
    assert "[struck out: thirty] sixty" in document.text


def test_typed_words_follow_their_label_and_a_comment_is_named_as_one(tmp_path):
    def annotate(pdf):
        pdf.add_annotation(0, FreeText(text="17 August", rect=(200, 745, 300, 762)))
        comment = Text(text="Too late?", rect=(10, 10, 30, 30))
        comment[NameObject("/T")] = TextStringObject("Clerk")
        pdf.add_annotation(0, comment)

    text = edited(make_pdf(tmp_path / "a.pdf", ["Date:\nReturn this form."]), annotate).text
    assert text.startswith("Date: [typed on the page: 17 August]\n")
    assert text.endswith("[comment by Clerk: Too late?]\n")


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_is_read_from_its_first_line(tmp_path, degrees):
    document = edited(
        make_pdf(tmp_path / "a.pdf", ["\n".join(LINES)]), lambda pdf: pdf.pages[0].rotate(degrees)
    )
    assert document.text.split() == " ".join(LINES).split()


def test_a_page_that_is_drawn_sideways_and_shown_upright_is_read_in_order(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", [b"0 1 -1 0 800 0 cm " + text_stream("\n".join(LINES))])
    assert edited(path, lambda pdf: pdf.pages[0].rotate(90)).text.split() == " ".join(LINES).split()


def numbered(lines, x, apart=False):
    numbers = [f"BT /F1 10 Tf {x} {700 - 24 * at} Td ({at + 21}) Tj ET " for at in range(len(lines))]
    texts = [f"BT /F1 10 Tf 72 {700 - 24 * at} Td ({line}) Tj ET " for at, line in enumerate(lines)]
    return "".join(numbers + texts if apart else map(str.__add__, numbers, texts)).encode()


@pytest.mark.parametrize(("x", "apart"), [(40, False), (40, True), (560, False)])
def test_line_numbers_in_the_margin_are_left_out(tmp_path, x, apart):
    assert text_of(tmp_path, numbered(LINES, x, apart)).split() == " ".join(LINES).split()


def test_the_numbers_of_a_list_are_kept(tmp_path):
    assert "23 Rope" in text_of(tmp_path, numbered(["Anchor", "Chain", "Rope", "Sail", "Oar"], 40))


def test_a_sign_that_its_font_does_not_name_is_reported(tmp_path):
    font = b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [3 /C0] >> >>"
    stream = b"BT /F1 10 Tf 50 700 Td (The correlation of the two was \x030.42 in all.) Tj ET"
    document = read_document(write_pdf(tmp_path / "a.pdf", [stream], font))
    assert "was \ufffd0.42" in document.text
    assert document.warnings == ("page 1: a sign that its font does not name reads \ufffd",)


def test_a_long_stamp_in_the_margin_does_not_hide_a_scan(tmp_path):
    picture = b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q "
    path = write_pdf(tmp_path / "a.pdf", [picture + text_stream("\n".join(LINES[:2]))])
    assert read_document(path, ocr=False).warnings[0].startswith("page 1 not read")
