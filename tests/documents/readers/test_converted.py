"""A file that LibreOffice has saved in another format gives the same text."""

import datetime
import shutil
import subprocess

import docx
import openpyxl
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.comments import Comment
from support.documents import make_docx, make_pptx, make_xlsx

from notebound.documents.readers import read_document

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")]
W = nsdecls("w")


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    profile = tmp_path_factory.mktemp("profile").as_uri()

    def converted(path, ending):
        command = [
            "soffice",
            f"-env:UserInstallation={profile}",
            "--headless",
            "--convert-to",
            ending,
            path.name,
        ]
        subprocess.run(command, cwd=path.parent, check=True, capture_output=True)
        return read_document(path.with_suffix(f".{ending}"))

    return converted


@pytest.mark.parametrize("ending", ["doc", "odt"])
def test_a_contract_keeps_its_numbers_changes_comments_and_tables(tmp_path, convert, ending):
    contract = docx.Document(
        make_docx(path := tmp_path / "a.docx", [[["Item", "Fee", "Tax"], ["Keys", "", "5"]]])
    )
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="decimal"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, start, text in [(0, 7, "Article %1"), (1, 1, "%1.%2")]
    )
    numbering = contract.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="70">{levels}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {W} w:numId="70"><w:abstractNumId w:val="70"/></w:num>'))
    for depth, text in [(0, "Fees"), (1, "Reserved."), (1, "Reserved."), (1, "The fee for the café is ")]:
        clause = contract.add_paragraph(text, None if depth else "Heading 1")
        number = f'<w:numPr {W}><w:ilvl w:val="{depth}"/><w:numId w:val="70"/></w:numPr>'
        clause._p.get_or_add_pPr().append(parse_xml(number))
    clause._p.append(
        parse_xml(f'<w:del {W} w:id="1" w:author="a"><w:r><w:delText>8</w:delText></w:r></w:del>')
    )
    clause.add_run("90").font.strike = True
    contract.add_comment(clause.add_run(" 70."), "Agreed?")
    clause.add_run(" Offer 60.").font.hidden = True
    contract.save(path)
    assert (
        convert(path, ending).text
        == read_document(path).text
        == (
            "Item | Fee | Tax\nKeys |  | 5\n\nArticle 7 Fees\n\n7.1 Reserved.\n\n7.2 Reserved.\n\n"
            "7.3 The fee for the café is [struck out: 90] 70.\n\n[comment 1] Agreed?\n"
        )
    )


@pytest.mark.parametrize("ending", ["ppt", "odp"])
def test_slides_keep_their_numbers_titles_and_notes(tmp_path, convert, ending):
    path = make_pptx(
        tmp_path / "a.pptx", [("Intro", "Café\n日本", ""), ("", "", ""), ("Costs", "Down", "Slowly.")]
    )
    document, clean = convert(path, ending), read_document(path)
    assert (document.text, document.parts, document.headings) == (clean.text, clean.parts, clean.headings)


@pytest.mark.parametrize("ending", ["xls", "ods"])
def test_a_workbook_keeps_its_formats_and_comments(tmp_path, convert, ending):
    path = make_xlsx(
        tmp_path / "a.xlsx", {"A": [["Roof", 1200, 501, 0.15, datetime.date(2024, 2, 29), 1.25]]}
    )
    sheet = (workbook := openpyxl.load_workbook(path)).active
    for cell, code in {"B1": "[$£-809]#,##0.00", "C1": "00000", "D1": "0%", "F1": "0"}.items():
        sheet[cell].number_format = code
    sheet["B1"].comment = Comment("Net.", "")
    workbook.save(path)
    assert (
        convert(path, ending).text
        == read_document(path).text
        == ("Roof | £1,200.00 | 00501 | 15% | 2024-02-29 | 1.25\n\n[comment on B1, Roof] Net.\n")
    )


@pytest.mark.parametrize("ending", ["xls", "ods"])
def test_a_text_box_a_hidden_row_and_a_rounded_price_read_the_same(tmp_path, convert, ending):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["Old pin", 3])
        sheet.write_row(1, 0, ["Pin", 19.99], workbook.add_format({"num_format": "$0"}))
        sheet.set_row(0, options={"hidden": True})
        sheet.insert_textbox("A4", "Prices are net, in €.")
        sheet.write_comment("B2", "Firm.")
    assert convert(tmp_path / "a.xlsx", ending).text == read_document(tmp_path / "a.xlsx").text
