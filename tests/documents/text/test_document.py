import msgspec
import pytest

from notebound.documents.readers import read_bytes
from notebound.documents.readers.builder import Builder
from notebound.documents.tables.columns import column_cells
from notebound.documents.text.document import Document
from notebound.documents.text.sections import find_sections
from notebound.evidence.values import Note


def cells_at(document, words):
    return [(cell.header, cell.text) for cell in document.row_at(document.text.index(words)).cells]


def test_a_bar_inside_a_cell_does_not_split_it():
    document = read_bytes(b"Item,Cost,Remark\nDesk,30,new\nRoom | 700,5,\n", "costs.csv")
    assert cells_at(document, "Room") == [("Item", "Room | 700"), ("Cost", "5")]
    assert [cell.text for cell in column_cells(document, "Cost", [])] == ["30", "5"]


def test_empty_cells_keep_the_others_under_their_headers():
    document = read_bytes(b"A,B,C,D\nx,1,2,3\n,,7,\n", "a.csv")
    assert cells_at(document, "7") == [("A", ""), ("B", ""), ("C", "7")]
    assert [(row.number, row.is_header) for row in document.rows(document.tables[0])][:2] == [
        (1, True),
        (2, False),
    ]


def test_a_markdown_row_has_cells_without_their_emphasis():
    document = read_bytes(b"Fees\n\n| Item | Fee |\n|---|---|\n| a \\| b | **30** |\n", "a.md")
    assert cells_at(document, "30") == [("Item", "a \\| b"), ("Fee", "30")]
    assert document.row_at(0) is None


def test_a_table_takes_its_caption_and_unit_from_the_title_above_it():
    document = read_bytes(b"Sales by region\n(in millions of euros)\nRegion,2024\nNorth,12\n", "a.csv")
    offset = document.text.index("North")
    assert document.table_at(offset).caption == "Sales by region"
    assert document.place(offset).unit == "in millions of euros"


def test_a_document_that_was_stored_without_cells_still_opens():
    stored = b'{"text": "A | B\\n1 | 2", "tables": [{"start": 0, "end": 11, "headers": "A | B", "rows": []}]}'
    document = msgspec.json.decode(stored, type=Document)
    assert (document.place(6).headers, document.row_at(6).cells) == ("A | B", ())


@pytest.fixture
def lease():
    builder = Builder()
    for level, name in [
        (1, "Article IV Rent"),
        (1, "7. Ending"),
        (2, "7.2 Termination"),
        (1, "8 Annual leave"),
    ]:
        builder.heading(level, name)
        builder.paragraph(f"The words of {name.split()[-1].lower()}.")
    return builder.build()


@pytest.mark.parametrize(
    ("wanted", "names"),
    [
        ("7.2", ["7.2 Termination"]),
        ("Section 7.2.", ["7.2 Termination"]),
        ("§ 7", ["7. Ending"]),
        ("article iv", ["Article IV Rent"]),
        ("IV", ["Article IV Rent"]),
        ("termination", ["7.2 Termination"]),
        ("Leave", ["8 Annual leave"]),
        ("2", []),
        ("Schedule IV", []),
        ("", []),
    ],
)
def test_a_section_is_found_by_its_number_or_name(lease, wanted, names):
    assert [section.name for section in find_sections(lease, wanted)] == names


def test_a_section_holds_its_sub_clauses_and_no_more(lease):
    (section,) = find_sections(lease, "7")
    assert lease.text[section.start : section.end].rstrip().endswith("The words of termination.")


def test_a_citation_names_its_section(lease):
    citation = Note("n1", "", "lease.txt").cited("words", lease.place(lease.text.index("of termination")))
    assert (citation.section, citation.where) == ("7.2 Termination", "line 11, under 7.2 Termination")
