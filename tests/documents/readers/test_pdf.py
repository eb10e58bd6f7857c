import pypdf
import pytest
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, RectangleObject, TextStringObject
from support.documents import lock_pdf, make_pdf, make_scanned_pdf, text_stream, write_pdf

from notebound.documents.readers import read_document
from notebound.errors import Unreadable

FACT = "The northern reservoir holds 412 million litres."
FILLER = "Nothing of note happened in the course of this week."


def place_of(document, words):
    return document.place(document.text.index(words))


def test_a_fact_on_page_37_is_placed_there_whatever_pages_are_blank(tmp_path):
    pages = [FILLER, ""] * 18 + [FACT, "", FILLER]
    document = read_document(make_pdf(tmp_path / "a.pdf", pages))
    place = place_of(document, FACT)
    assert (place.page, str(place), document.warnings) == (37, "page 37", ())


def test_a_pdf_is_known_by_its_content(tmp_path):
    assert read_document(make_pdf(tmp_path / "download", [FACT])).text == FACT + "\n"


def test_an_encrypted_pdf_that_opens_without_a_password_is_read(tmp_path):
    assert FACT in read_document(lock_pdf(make_pdf(tmp_path / "a.pdf", [FACT]), "")).text


def test_a_pdf_that_needs_a_password_says_so(tmp_path):
    with pytest.raises(Unreadable, match="password-protected; save a copy"):
        read_document(lock_pdf(make_pdf(tmp_path / "a.pdf", [FACT]), "secret"))


def test_text_pages_are_read_and_scanned_ones_reported_with_the_cure(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    document = read_document(make_scanned_pdf(tmp_path / "a.pdf", [FILLER, FILLER, FACT, FILLER], [1, 2, 4]))
    assert (document.text, place_of(document, FACT).page) == (FACT + "\n", 3)
    (warning,) = document.warnings
    assert warning.startswith("pages 1-2, 4 not read: no text layer; install tesseract")


def test_a_wholly_scanned_pdf_is_refused_when_ocr_is_off(tmp_path):
    with pytest.raises(Unreadable, match="no text layer; OCR is switched off"):
        read_document(make_scanned_pdf(tmp_path / "a.pdf", [FACT], [1]), ocr=False)


def test_a_stamp_does_not_hide_that_a_page_is_a_scan(tmp_path):
    picture = b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q "
    document = read_document(write_pdf(tmp_path / "a.pdf", [picture + text_stream("EXHIBIT 12")]), ocr=False)
    assert document.text == "EXHIBIT 12\n"
    assert document.warnings[0].startswith("page 1 not read")


def test_a_text_layer_of_glyph_numbers_is_reported_and_left_out(tmp_path):
    garbage = b"BT /F1 10 Tf 50 700 Td <%s> Tj ET" % (bytes(range(14, 28)) * 4).hex().encode()
    document = read_document(write_pdf(tmp_path / "a.pdf", [text_stream(FACT), garbage]), ocr=False)
    assert document.text == FACT + "\n"
    assert document.warnings[0].startswith("page 2 not read: no text layer")


def test_a_line_end_hyphen_goes_from_a_word_and_stays_in_a_compound(tmp_path):
    page = "In the long-term plan, the reser-\nvoir is part of the city's long-\nterm supply of water."
    text = read_document(make_pdf(tmp_path / "a.pdf", [page])).text
    assert "the reservoir is part of the city's long-term supply" in text


def test_a_short_line_ends_a_paragraph_and_a_wrapped_one_does_not(tmp_path):
    first = "The council met on Tuesday to discuss the state of the dam at\n"
    first += "Lake Orta, which has been leaking since the winter storms of\nlast year."
    second = "Repairs will begin in the spring and are expected to take a\n"
    second += "whole summer, according to the engineers who examined it."
    text = read_document(make_pdf(tmp_path / "a.pdf", [f"{first}\n{second}"])).text
    assert text == f"{first}\n\n{second}\n"


def test_rows_of_figures_carry_the_years_above_them(tmp_path):
    page = f"(Millions) 2024 2023\nSales $ 1,200 $ 1,100\nOther items\nTax (40) (35)\n{FACT}\nDepth 10 12"
    document = read_document(make_pdf(tmp_path / "a.pdf", [FILLER, page]))
    assert place_of(document, "Tax (40) (35)").headers == "(Millions) 2024 2023"
    assert place_of(document, "Depth").headers == ""


def test_bookmarks_become_headings(tmp_path):
    writer = pypdf.PdfWriter(clone_from=make_pdf(tmp_path / "a.pdf", [f"{FILLER}\n2.1 Water supply\n{FACT}"]))
    writer.add_outline_item(title="Cover", page_number=0)
    writer.add_outline_item(title="Water supply", page_number=0)
    writer.add_metadata({"/Title": "Annual report"})
    writer.write(tmp_path / "b.pdf")
    document = read_document(tmp_path / "b.pdf")
    assert document.title == "Annual report"
    assert (place_of(document, FILLER).heading, place_of(document, FACT).heading) == ("", "2.1 Water supply")


def test_what_was_typed_into_a_form_is_read(tmp_path):
    writer = pypdf.PdfWriter(clone_from=make_pdf(tmp_path / "a.pdf", [FILLER]))
    entries = {
        "/Subtype": NameObject("/Widget"),
        "/FT": NameObject("/Tx"),
        "/Rect": RectangleObject([0, 0, 99, 20]),
    }
    entries |= {"/T": TextStringObject("Amount"), "/V": TextStringObject("1,250")}
    field = writer.add_annotation(
        0, DictionaryObject({NameObject(key): value for key, value in entries.items()})
    )
    fields = {NameObject("/Fields"): ArrayObject([field.indirect_reference])}
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject(fields)
    writer.write(tmp_path / "b.pdf")
    assert "Amount: 1,250" in read_document(tmp_path / "b.pdf").text


def test_vertical_columns_are_read_from_right_to_left(tmp_path):
    font = (
        b"<< /Type /Font /Subtype /Type0 /BaseFont /Ryumin-Light /Encoding /UniJIS-UCS2-V /DescendantFonts"
        b" [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /Ryumin-Light"
        b" /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>] >>"
    )
    columns = ["きたのみずうみは", "ふゆになるとこおり", "はるにとけます"]
    stream = b" ".join(
        b"BT /F1 12 Tf %d 700 Td <%s> Tj ET" % (500 - 20 * index, column.encode("utf-16-be").hex().encode())
        for index, column in enumerate(columns)
    )
    assert "".join(read_document(write_pdf(tmp_path / "a.pdf", [stream], font)).text.split()) == "".join(
        columns
    )


HEADERS = [["Ref"], ["Defect"], ["Owner"], ["Cost"]]
DEFECTS = [
    [["7731"], ["The pump leaks at the seal when the", "pressure is high.", "Replace it."], ["Ops"], ["12"]],
    [["K-9"], ["The roof is sound."], [], ["0"]],
    [["alpha"], ["The doors do not close by them-", "selves."], ["The night", "shift"], ["860"]],
]
ROWS = [
    "7731 | The pump leaks at the seal when the pressure is high. Replace it. | Ops | 12",
    "K-9 | The roof is sound. |  | 0",
    "alpha | The doors do not close by themselves. | The night shift | 860",
]


def table_stream(rows, sink=0, below=""):
    """`sink` is where a short cell stands in its row: 0 at the top, 1 at the bottom."""
    placed, top = [(50, 716, FILLER)], 700
    for row in rows:
        tallest = max(map(len, row))
        for x, lines in zip([50, 100, 300, 380], row, strict=False):
            first = top - 12 * sink * (tallest - len(lines))
            placed += [(x, first - 12 * index, line) for index, line in enumerate(lines)]
        top -= 12 * tallest + 4
    placed.append((50, top, below))
    return "".join(f"BT /F1 10 Tf {x} {y} Td ({text}) Tj ET " for x, y, text in placed).encode()


@pytest.mark.parametrize("sink", [0, 0.5, 1])
def test_a_row_with_an_id_and_several_lines_keeps_its_cells_and_headers(tmp_path, sink):
    below = f"{FACT} {FILLER}"
    document = read_document(write_pdf(tmp_path / "a.pdf", [table_stream([HEADERS, *DEFECTS], sink, below)]))
    assert document.text == "\n".join([FILLER, "", "Ref | Defect | Owner | Cost", *ROWS, "", below, ""])
    assert {place_of(document, row).headers for row in ROWS} == {"Ref | Defect | Owner | Cost"}
    assert place_of(document, FACT).headers == ""


def test_a_table_that_goes_on_overleaf_keeps_its_headers_until_it_ends(tmp_path):
    pages = [
        table_stream([HEADERS, DEFECTS[0], DEFECTS[2]]),
        table_stream([DEFECTS[1]], below=FILLER * 6),
        table_stream([[["44"], ["Another matter."]]]),
    ]
    document = read_document(write_pdf(tmp_path / "a.pdf", pages))
    place = place_of(document, ROWS[1])
    assert (place.page, place.headers) == (2, "Ref | Defect | Owner | Cost")
    assert place_of(document, "Another matter").headers == ""


def test_a_new_table_overleaf_does_not_get_the_headers_of_the_last(tmp_path):
    pages = [table_stream([top, *DEFECTS]) for top in (HEADERS, [["Job"], ["Work"], ["Firm"], ["Days"]])]
    tables = read_document(write_pdf(tmp_path / "a.pdf", pages)).tables
    assert [table.headers for table in tables] == ["Ref | Defect | Owner | Cost", "Job | Work | Firm | Days"]


def test_a_centred_header_heads_a_short_cell_to_its_left(tmp_path):
    rows = [[["Ref"], [], ["Owner"]], [["K-9"], ["Sound."], ["Ops"]], *(row[:3] for row in DEFECTS[::2])]
    stream = table_stream(rows).replace(b"(Ref) Tj ET", b"(Ref) Tj ET BT /F1 10 Tf 180 700 Td (Defect) Tj ET")
    document = read_document(write_pdf(tmp_path / "a.pdf", [stream]))
    assert place_of(document, "K-9 | Sound. | Ops").headers == "Ref | Defect | Owner"


def test_years_may_head_the_columns_of_a_table_with_wrapped_words(tmp_path):
    rows = [[["Ref"], ["Defect"], ["2023"], ["2024"]], *DEFECTS]
    document = read_document(write_pdf(tmp_path / "a.pdf", [table_stream(rows, 0.5)]))
    assert place_of(document, ROWS[1]).headers == "Ref | Defect | 2023 | 2024"


def test_wide_gaps_in_a_narrow_justified_cell_make_no_columns(tmp_path):
    rows = [HEADERS, [["K-1"], ["Pilots and tugs for", "night", "winter"], ["Ops"], ["7"]], *DEFECTS]
    stream = table_stream(rows).replace(b"(night) Tj", b"(night) Tj 60 0 Td (in) Tj")
    text = read_document(write_pdf(tmp_path / "a.pdf", [stream])).text
    assert "\n".join(["K-1 | Pilots and tugs for night in winter | Ops | 7", *ROWS]) in text


def test_a_numbered_list_is_no_table(tmp_path):
    items = [[["1."], ["Stop"]], *([[f"{n}."], DEFECTS[0][1]] for n in (2, 3, 4))]
    assert read_document(write_pdf(tmp_path / "a.pdf", [table_stream(items)])).tables == ()


def test_lines_that_start_with_rising_ids_are_rows_even_without_columns(tmp_path):
    rows = [f"REQ-{number} The pump shall stop when the level falls below\nMark B." for number in (1, 2, 3)]
    document = read_document(make_pdf(tmp_path / "a.pdf", ["\n".join(["Id Requirement", *rows])]))
    assert {place_of(document, row.replace("\n", " ")).headers for row in rows} == {"Id Requirement"}


@pytest.mark.parametrize("quarters", ["Q1 Q2 Q3", "Q4 Q4 Q4"])
def test_a_row_without_an_id_is_not_joined_to_the_one_above(tmp_path, quarters):
    page = "\n".join(f"{quarter} Reported 10 12\nAdjustment 1 2" for quarter in quarters.split())
    assert read_document(make_pdf(tmp_path / "a.pdf", [page])).text.split("\n").count("Adjustment 1 2") == 3
