import csv
import datetime
import io

import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from support.documents import make_docx, make_xlsx, make_zip

from notebound.documents.readers import read_bytes, read_document

HEADERS = ["Id", "Description", "Cost"]
ROWS = [["A-1", "Seal worn,\nreplaced; tested", "4,5"], ["A-2", 'Café "Nord" pump', "120"], ["A-3", "", "7"]]
LINES = ["A-1 | Seal worn, replaced; tested | 4,5", 'A-2 | Café "Nord" pump | 120', "A-3 |  | 7"]
LAYOUTS = {
    "clean": [HEADERS, *ROWS],
    "title rows": [["Repairs"], ["Exported", "2024-03-01"], [], HEADERS, *ROWS],
    "padded title": [["Repairs", "", ""], HEADERS, *ROWS],
    "empty rows": [[], HEADERS, [], ROWS[0], ["", "", ""], [], *ROWS[1:], []],
    "empty columns": [["", *row, ""] for row in [HEADERS, *ROWS]],
    "notes below": [HEADERS, *ROWS, [], ["Source: the workshop"]],
}


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def place_of(document, line):
    assert line in document.text.split("\n")
    return document.place(document.text.index(line))


def assert_same_evidence(document):
    assert {place_of(document, line).headers for line in LINES} == {"Id | Description | Cost"}


@given(
    st.sampled_from(list(LAYOUTS.values())),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_csv_gives_the_same_evidence_however_it_was_saved(rows, separator, line_end, encoding, quoting):
    text = as_csv(rows, delimiter=separator, quoting=quoting).replace("\r\n", line_end)
    document = read_bytes(text.encode(encoding), "a.csv")
    assert_same_evidence(document)
    assert "A-2" in rows[place_of(document, LINES[1]).row - 1]


@pytest.mark.parametrize("rows", LAYOUTS.values(), ids=LAYOUTS)
def test_a_workbook_gives_the_same_evidence_however_it_is_laid_out(tmp_path, rows):
    document = read_document(make_xlsx(tmp_path / "a.xlsx", {"Empty": [], "Repairs": rows}))
    assert_same_evidence(document)
    number = next(number for number, row in enumerate(rows, 1) if "A-2" in row)
    assert str(place_of(document, LINES[1])) == f"sheet Repairs, row {number}"


def test_a_word_table_keeps_a_cell_of_several_lines_in_its_row(tmp_path):
    assert_same_evidence(read_document(make_docx(tmp_path / "a.docx", ["Before.", [HEADERS, *ROWS]])))


@pytest.mark.parametrize("name", ["a.html", "export.xls"])
def test_a_web_table_keeps_a_cell_of_several_lines_in_its_row(name):
    rows = "".join(f"<tr><td>{'<td>'.join(row)}".replace("\n", "<br>") for row in [HEADERS, *ROWS])
    assert_same_evidence(read_bytes(f"<table>{rows}</table>".encode(), name))


def test_excels_separator_hint_is_obeyed():
    assert read_bytes(b"sep=^\na^b\n1,5^2,5\n", "a.csv").text == "a | b\n1,5 | 2,5\n"


def test_an_unclosed_quote_costs_no_other_row():
    document = read_bytes(f'{as_csv([HEADERS])}A-0,"6 inch,1\n{as_csv(ROWS)}'.encode(), "a.csv")
    assert_same_evidence(document)
    assert place_of(document, 'A-0 | "6 inch | 1').row == 2


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        ("Oslo,10,20\nBergen,3,4\n", ""),
        ("Owner:,Ann\nBergen,3\n", ""),
        (",2022,2023\nOslo,1,2\nBergen,3,4\n", "| 2022 | 2023"),
        ("City,Boats,Cars\nOslo,1,2\n\nMoss,n/a,n/a\nBergen,3,4\n", "City | Boats | Cars"),
        ("Ship,Tons,Crew\nFram,402,16\n\nPort,Quays,Cranes\nBergen,3,4\n", "Port | Quays | Cranes"),
        ("Exported by,Ann\nDate,2024-01-01\n\nCity,Boats\nOslo,1\nBergen,3\n", "City | Boats"),
        ("City,Boats\nHam,n/a\n\nMoss,n/a\nBergen,3\n", "City | Boats"),
        (
            "City,2023,,2024,\n,In,Out,In,Out,All\nOslo,1,2,3,4,10\nBergen,5,6,7,8,26\n",
            "City | 2023 In | 2023 Out | 2024 In | 2024 Out | All",
        ),
        ("Traffic\nCity,Boats,%,Cars,%\nBergen,5,6,7,8\n", "City | Boats | % | Cars | %"),
    ],
)
def test_a_row_gets_its_own_headers_or_none(text, headers):
    document = read_bytes(text.encode(), "a.csv")
    assert document.place(document.text.index("Bergen")).headers == headers


def test_a_sheets_cell_that_is_merged_downwards_is_in_each_of_its_rows(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Region", "Port", "Quays"], ["North", "Oslo", 3], [None, "Bergen", 4], [None, "Moss", 5]):
        workbook.active.append(row)
    workbook.active.merge_cells("A2:A3")
    workbook.save(tmp_path / "a.xlsx")
    assert read_document(tmp_path / "a.xlsx").text.endswith("North | Bergen | 4\n| Moss | 5\n")


def test_a_web_table_of_labelled_rows_has_no_column_headers():
    document = read_bytes(b"<table><tr><th>Born<td>Paris<tr><th>Died<td>Rome</table>", "a.html")
    assert place_of(document, "Died | Rome").headers == ""


def test_cells_read_as_a_spreadsheet_shows_them(tmp_path):
    row = [
        datetime.date(2024, 2, 29),
        datetime.datetime(2024, 3, 1, 8, 30),
        12.0,
        0.1 + 0.2,
        4006381333931,
        True,
    ]
    document = read_document(make_xlsx(tmp_path / "a.xlsx", {"One": [row], "Two": [["second sheet"]]}))
    assert (
        document.text
        == "2024-02-29 | 2024-03-01 08:30:00 | 12 | 0.3 | 4006381333931 | TRUE\n\nsecond sheet\n"
    )


def test_an_old_excel_file_is_read(tmp_path):
    workbook = xlwt.Workbook()
    workbook.add_sheet("Log").write(2, 1, datetime.date(1999, 5, 4), xlwt.easyxf(num_format_str="D-MMM-YY"))
    workbook.save(tmp_path / "a.xls")
    assert str(place_of(read_document(tmp_path / "a.xls"), "1999-05-04")) == "sheet Log, row 3"


def test_an_opendocument_spreadsheet_is_read(tmp_path):
    content = (
        '<office:document-content xmlns:office="urn:office" xmlns:table="urn:table">'
        '<office:body><office:spreadsheet><table:table table:name="Log">'
        '<table:table-row><table:table-cell office:value-type="date" office:date-value="1999-05-04"/>'
        "</table:table-row></table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    members = {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content}
    document = read_document(make_zip(tmp_path / "a.ods", members))
    assert str(place_of(document, "1999-05-04")) == "sheet Log, row 1"


def test_formulas_that_were_never_worked_out_are_reported(tmp_path):
    document = read_document(make_xlsx(tmp_path / "a.xlsx", {"One": [[1, 2, "=A1+B1"]]}))
    assert "formulas with no stored result" in document.warnings[0]


def test_percentages_and_errors_read_as_they_are_shown(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append([0.07, 0.1534, 5, "#DIV/0!"])
    for cell, number_format in zip(workbook.active[1], ["0%", "0.0%;(0.0%)", '0"%"'], strict=False):
        cell.number_format = number_format
    workbook.save(tmp_path / "a.xlsx")
    assert read_document(tmp_path / "a.xlsx").text == "7% | 15.34% | 5% | #DIV/0!\n"
