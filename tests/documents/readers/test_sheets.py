import struct

import openpyxl
import pytest
import xlsxwriter
import xlwt
from openpyxl.comments import Comment
from support.documents import make_zip

from notebound.apps.cli.main import main
from notebound.documents.readers import read_document
from notebound.documents.readers.office.number_formats import formatter

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("code", "value", "text"),
    [
        ("General", 1234.5, "1234.5"),
        ("#,##0.00;[Red](#,##0.00)", -1234.5, "-1234.5"),
        ("[$£-809]#,##0.00", 1200, "£1,200.00"),
        ("#,##0.00\\ [$€-407]", -7.5, "-7.50 €"),
        ("$0", 19.99, "$19.99"),
        ("$0;[Red]$0", -5, "-$5"),
        (ACCOUNTING, -1200, "$(1,200.00)"),
        (ACCOUNTING, 0, "$0.00"),
        ("00000", 501, "00501"),
        ("000\\-00\\-0000", 1234567, "001-23-4567"),
        ("[<=9999999]###-####;(###) ###-####", 2125550100, "(212) 555-0100"),
        ('0.0" days"', 3, "3.0 days"),
        ('General" kg"', 2.25, "2.25 kg"),
        ('0.0,,"M"', 2_500_000, "2.5M"),
        ("#,##0,", 1_234_000, "1,234"),
        ('"Yes";;"No"', 0, "No"),
        (";;;", 5, "5"),
        ("0.0%", 0.07, "7.0%"),
        ("0.00E+00", 12345, "12345"),
        ("# ?/?", 1.5, "1.5"),
        ("[$-409]mmm\\-yy;@", 45292, "2024-01-01"),
        ("h:mm AM/PM", 0.75, "18:00:00"),
        ("mm:ss.0", 90 / 86400, "00:01:30"),
        ("[h]:mm", 1.25, "30:00:00"),
    ],
)
def test_a_number_reads_with_what_its_format_adds_and_loses_no_digit(code, value, text):
    assert formatter(code)(float(value)) == text


def test_a_stray_cell_at_the_far_corner_is_read(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1048576"] = "near", "far"
    workbook.save(tmp_path / "a.xlsx")
    document = read_document(tmp_path / "a.xlsx")
    assert document.place(document.text.index("far")).row == 1_048_576


def test_a_comment_names_its_cell_and_row(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Gutters", 400])
    workbook.active["B1"].comment = Comment("Without\nladders.", "")
    workbook.save(tmp_path / "a.xlsx")
    document = read_document(tmp_path / "a.xlsx")
    assert document.text == "Gutters | 400\n\n[comment on B1, Gutters] Without ladders.\n"
    assert document.place(document.text.index("ladders")).part == "sheet Sheet, comment on B1"


def test_struck_and_raised_text_text_boxes_and_dates_from_1904_are_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"date_1904": True}) as workbook:
        sheet, style = workbook.add_worksheet(), workbook.add_format
        sheet.write("A1", 90, style({"font_strikeout": True}))
        sheet.write_rich_string("B1", "10", style({"font_script": 1}), "6")
        sheet.write("C1", 1, style({"num_format": 14}))
        sheet.insert_textbox("A3", "Prices are net.")
    assert (
        read_document(tmp_path / "a.xlsx").text == "[struck out: 90] | 10^6 | 1904-01-02\n\nPrices are net.\n"
    )


def test_an_old_workbook_shows_its_formats_too(tmp_path):
    sheet = (workbook := xlwt.Workbook()).add_sheet("Log")
    sheet.write(0, 0, 0.15, xlwt.easyxf(num_format_str="0%"))
    sheet.write(0, 1, 8, xlwt.easyxf("font: struck_out on", num_format_str='"£"0.00'))
    workbook.save(tmp_path / "a.xls")
    assert read_document(tmp_path / "a.xls").text == "15% | [struck out: £8.00]\n"


def test_a_sheet_is_read_however_its_markup_is_spelt(tmp_path):
    def links(**targets):
        items = (f'<Relationship Id="{k}" Type="x/{k}" Target="{target}"/>' for k, target in targets.items())
        return f"<Relationships>{''.join(items)}</Relationships>"

    members = {
        "_rels/.rels": links(officeDocument="book.xml"),
        "_rels/book.xml.rels": links(worksheet="/One.xml", styles="styles.xml"),
        "_rels/one.xml.rels": links(threadedComment="threads.xml", comments="notes.xml"),
        "book.xml": '<w xmlns:r="x/relationships"><sheets><sheet name="A" r:id="worksheet"/></sheets></w>',
        "styles.xml": '<s><cellXfs><xf/><xf numFmtId="9"/></cellXfs></s>',
        "one.xml": """<x:w xmlns:x="x"><x:row><x:c t='inlineStr'><x:is><x:t>Tax</x:t></x:is></x:c>
            <x:c s="1" r="B1"><x:v>0.2</x:v></x:c></x:row></x:w>""",
        "threads.xml": '<t><threadedComment ref="B1"><text>Sure?</text></threadedComment></t>',
        "notes.xml": '<n><comment ref="B1"><text><t>[Threaded comment] Sure?</t></text></comment></n>',
    }
    assert (
        read_document(make_zip(tmp_path / "a.xlsx", members)).text
        == "Tax | 20%\n\n[comment on B1, Tax] Sure?\n"
    )


def test_a_binary_workbook_gives_its_values_and_says_what_it_lacks(tmp_path):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    cells = record(0, bytes(17)) + record(5, struct.pack("<2Id", 0, 0, 2.5))
    members = {
        "xl/workbook.bin": record(156, bytes(8) + wide("a") + wide("Log")) + record(144) + record(132),
        "xl/_rels/workbook.bin.rels": '<Relationship Id="a" Target="worksheets/a.bin" Type="x/worksheet"/>',
        "xl/worksheets/a.bin": record(148, bytes(16)) + record(145) + cells + record(146),
    }
    document = read_document(make_zip(tmp_path / "a.xlsb", members))
    assert (document.text, document.parts[0].label) == ("2.5\n", "sheet Log")
    assert "number formats" in document.warnings[0]


@pytest.mark.parametrize("is_filtered", [False, True])
def test_a_hidden_row_is_marked_and_is_doubtful_unless_a_filter_hides_it(tmp_path, is_filtered, capsys):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet("Rates")
        for number, row in enumerate([["Part", "Price"], ["Old pin", 3], ["Pin", 4]]):
            sheet.write_row(number, 0, row)
        sheet.set_row(1, options={"hidden": True})
        if is_filtered:
            sheet.autofilter("A1:B3")
            sheet.filter_column_list(0, ["Pin"])

    document = read_document(tmp_path / "a.xlsx")
    main(["read", str(tmp_path / "a.xlsx")])

    mark = "[filtered out]" if is_filtered else "[hidden row]"
    assert capsys.readouterr().out == f"[sheet Rates]\nPart | Price\nOld pin | 3 {mark}\nPin | 4\n"
    assert document.row_at(at := document.text.index("3")).cells[1].text == "3"
    assert bool(document.doubt(at, at + 1)) != is_filtered and not document.doubt(at + 20, at + 30)


@pytest.mark.parametrize(
    ("shown", "value", "text"),
    [
        ("$20", 19.99, "$19.99"),
        ("-1.235 €", -1234.5, "-1.234,5 €"),
        ("1.2 M", 1234000, "1.234 M"),
        ("7 kg", 7, "7 kg"),
    ],
)
def test_an_opendocument_cell_loses_no_digit_to_its_format(tmp_path, shown, value, text):
    cell = f'<table-cell value="{value}"><p>{shown}</p></table-cell>'
    make_zip(tmp_path / "a.ods", {"content.xml": f"<a><table><table-row>{cell}</table-row></table></a>"})
    assert read_document(tmp_path / "a.ods").text == f"{text}\n"
