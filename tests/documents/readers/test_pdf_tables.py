import re

import pypdfium2
import pytest
from support.documents import make_pdf, write_pdf

from notebound.documents.readers import read_document

RIGHT_EDGES = [330, 400, 470, 540]
WIDTHS = {" ": 2.8, ",": 2.8, ".": 2.8, "(": 3.3, ")": 3.3, "i": 2.2, "t": 2.8, "r": 3.3}
YEARS = ["", "2024", "2023"]
BODY = [["Net sales", "$ 1,200", "$ 1,100"], ["Costs:"], ["Wages", "(400)", "(350)"]]


def page(*rows):
    """A row is a label and its cells, which are set flush right. A cell (text, x) is centred on x."""
    shown = []
    for index, (label, *cells) in enumerate(rows):
        placed = [(label, 50)]
        for cell, right in zip(cells, RIGHT_EDGES, strict=False):
            text = cell if isinstance(cell, str) else cell[0]
            width = sum(WIDTHS.get(letter, 5.56) for letter in text)
            placed.append((text, right - width if cell is text else cell[1] - width / 2))
        shown += [f"BT /F1 10 Tf {x} {750 - 14 * index} Td ({text}) Tj ET " for text, x in placed if text]
    return "".join(shown).encode()


def read(tmp_path, *pages):
    return read_document(write_pdf(tmp_path / "a.pdf", pages))


def row_of(document, words):
    return [(cell.header, cell.text) for cell in document.row_at(document.text.index(words)).cells]


def test_a_row_far_below_its_years_has_them_with_the_caption_and_the_unit(tmp_path):
    filler = [[f"Item {letter}", "10", "20"] for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    document = read(tmp_path, page(["Statement of Income"], ["(in millions)"], YEARS, *filler, *BODY))
    assert row_of(document, "Wages (400) (350)") == [("", "Wages"), ("2024", "(400)"), ("2023", "(350)")]
    table = document.table_at(document.text.index("Wages"))
    assert (table.caption, table.unit) == ("Statement of Income", "in millions")


def test_a_period_is_put_before_each_year_that_it_spans(tmp_path):
    periods = ["", ("Three months ended", 355), ("Six months ended", 495)]
    rows = [periods, [*YEARS, "2024", "2023"], ["Sales", "11", "12", "21", "22"], ["Tax", "1", "2", "3", "4"]]
    assert row_of(read(tmp_path, page(*rows)), "Sales")[1:] == [
        ("Three months ended 2024", "11"),
        ("Three months ended 2023", "12"),
        ("Six months ended 2024", "21"),
        ("Six months ended 2023", "22"),
    ]


def test_a_quarterly_table_below_an_annual_one_has_its_own_headers_and_no_borrowed_unit(tmp_path):
    quarters = [["", "First", "Second"], ["Boats", "31", "32"], ["Crew", "7", "8"]]
    document = read(tmp_path, page(["(in millions)"], YEARS, *BODY, *quarters))
    assert row_of(document, "Boats")[1:] == [("First", "31"), ("Second", "32")]
    assert document.place(document.text.index("Boats")).unit == ""


def test_rows_of_plain_text_below_other_headers_get_none_rather_than_the_years(tmp_path):
    text = "(Millions) 2024 2023\nSales 12 11\nBy quarter\nFirst Second\nBoats 31 32\nCrew 1 2 3 4"
    document = read_document(make_pdf(tmp_path / "a.pdf", [text]))
    assert row_of(document, "Sales") == [("(Millions)", "Sales"), ("2024", "12"), ("2023", "11")]
    assert [document.place(document.text.index(row)).headers for row in ("Boats", "Crew")] == ["", ""]


def test_an_empty_cell_leaves_the_next_figure_in_its_column(tmp_path):
    rows = [["Details", "Out", "In"], ["Seed", "318.00", ""], ["Council", "", "275.00"]]
    document = read(tmp_path, page(*rows))
    assert document.text == "Details | Out | In\nSeed | 318.00\nCouncil |  | 275.00\n"
    assert row_of(document, "Council")[-1] == ("In", "275.00")


def test_a_label_that_wraps_is_part_of_its_row(tmp_path):
    document = read(tmp_path, page(YEARS, *BODY, ["Cash at the end of"], ["the year", "5", "6"]))
    assert row_of(document, "Cash")[0] == ("", "Cash at the end of the year")


@pytest.mark.parametrize(("title", "header"), [([], "2024"), ([["Report"], ["Statement of Cash Flows"]], "")])
def test_headers_hold_overleaf_unless_another_table_starts_there(tmp_path, title, header):
    overleaf = page(*title, ["Tax", "(40)", "(35)"], ["Profit", "760", "715"])
    document = read(tmp_path, page(["(in thousands)"], YEARS, *BODY), overleaf)
    assert row_of(document, "Profit")[1] == (header, "760")
    assert document.place(document.text.index("Profit")).unit == (header and "in thousands")


def test_rows_that_pdfium_runs_into_one_line_stay_apart(tmp_path):
    rows = [
        ["Wages of the crew and the office", "(400)", "..."],
        ["Tax on the profit of the year", "(40)", "(35)"],
    ]
    stream = page(
        ["Costs in the two years, as they were reported to the board at its last meeting"], YEARS, *rows
    )
    stream = re.sub(rb"10 Tf (\S+ \S+) Td", rb"400 Tf .025 0 0 .025 \1 Tm", stream)
    with pypdfium2.PdfDocument(write_pdf(tmp_path / "a.pdf", [stream])) as pdf:
        assert "... Tax" in pdf[0].get_textpage().get_text_range()
    assert row_of(read(tmp_path, stream), "Tax")[1:] == [("2024", "(40)"), ("2023", "(35)")]


def test_justified_typescript_is_no_table(tmp_path):
    courier = b"<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>"
    lines = ["Order  these  Amounts  Yearly", "From  Orta  Mills  375  1999", "From  Como  Mills  750  120"]
    stream = "".join(f"BT /F1 10 Tf 50 {700 - 12 * at} Td ({line}) Tj ET " for at, line in enumerate(lines))
    assert read_document(write_pdf(tmp_path / "a.pdf", [stream.encode()], courier)).tables == ()


def test_a_header_off_the_centre_of_its_columns_heads_them_all_or_makes_the_table_doubtful(tmp_path):
    body = [
        ["", "Low", "High", "Low", "High"],
        ["Sales", "11", "12", "21", "22"],
        ["Tax", "1", "2", "3", "4"],
    ]

    document = read(tmp_path, page(["", ("Home", 315), ("Abroad", 455)], *body))
    assert [name for name, _ in row_of(document, "Sales")[1:]] == [
        "Home Low",
        "Home High",
        "Abroad Low",
        "Abroad High",
    ]
    assert not document.doubtful

    document = read(tmp_path, page(["", ("Abroad", 455)], *body))
    assert document.doubt(len(document.text) - 3, len(document.text))
