import zipfile

import docx
from lxml import etree
from support.reports import CRANE, CULVERT, HOSTILE, hostile, notebound, two_sources

DRAFT = """## The harbour

It lifts **62 tonnes** [n1], and 7 cars.

| Site | Event |
|---|---|
| Road | A culvert fell [n2] |

1. The crane lifts [n1][n2].
"""


def written(session):
    path = session.parent / "a.docx"
    assert notebound("report", session, "--output", path)[0] == 0
    with zipfile.ZipFile(path) as archive:
        notes = etree.fromstring(archive.read("word/footnotes.xml"))
        links = archive.read("word/_rels/footnotes.xml.rels").decode()
    return docx.Document(path), ["".join(note.itertext()).strip() for note in notes][2:], links


def test_word_gets_real_headings_tables_and_one_footnote_for_each_quote(tmp_path):
    document, notes, links = written(two_sources(tmp_path, DRAFT)[1])

    styles = {paragraph.text: paragraph.style.name for paragraph in document.paragraphs}
    assert (styles["What happened?"], styles["The harbour"]) == ("Heading 1", "Heading 2")
    assert "Not sure." in styles and "List Number" in styles.values()
    assert any("(unverified)" in text for text in styles)
    assert [cell.text for cell in document.tables[0].rows[1].cells] == ["Road", "A culvert fell"]
    assert notes == [f"crane.txt, line 2: “{CRANE}”", f"survey 1.pdf, page 2: “{CULVERT}”"]
    assert len(document.element.xpath("//w:footnoteReference")) == 2
    assert "docs/survey%201.pdf#page=2" in links


def test_markup_in_a_question_or_a_document_stays_text(tmp_path):
    document, notes, links = written(hostile(tmp_path))

    assert document.paragraphs[0].text == HOSTILE
    assert HOSTILE in notes[0]
    assert 'Target="javascript' not in links
