from hypothesis import given
from hypothesis import strategies as st

from notebound.documents.readers import read_bytes
from notebound.documents.text.document import Document, Heading, Part, Table
from notebound.documents.text.passages import LONGEST, split_passages


def passages(document):
    return list(split_passages("source", document, "english"))


def test_a_passage_carries_its_headings_and_never_crosses_one():
    text = "# Guide\n\n## Pumps\n\nOil them.\n\n### Seals\n\nChange them.\n\n## Tanks\n\nDrain them.\n"
    assert [(found.headings, found.text) for found in passages(read_bytes(text.encode(), "a.md"))] == [
        (("Guide", "Pumps"), "Guide\n\nPumps\n\nOil them."),
        (("Guide", "Pumps", "Seals"), "Seals\n\nChange them."),
        (("Guide", "Tanks"), "Tanks\n\nDrain them."),
    ]


def test_a_long_paragraph_is_cut_between_sentences():
    for sentence in ("The pump was serviced in the spring of that year. ", "水泵在那年春天进行了维修。"):
        found = passages(Document(sentence * 300))
        assert len(found) > 1
        assert all(passage.text.endswith(sentence.strip()) for passage in found)


def test_table_rows_stay_whole_and_keep_their_headers():
    rows = "".join(f"{number},Valve. Checked twice. No leak found.\n" for number in range(200))
    found = passages(read_bytes(f"id,finding\n{rows}".encode(), "a.csv"))
    assert len(found) > 1
    assert {passage.headers for passage in found} == {"id | finding"}
    assert all(passage.text.endswith("No leak found.") for passage in found)


PIECES = st.sampled_from(["word ", "End. ", "\n", "\n\n", " \n \n", "x" * 2000, "句。", "some words " * 60])
OFFSETS = st.lists(st.floats(0, 1), max_size=4)


@given(st.lists(PIECES, max_size=30).map("".join), OFFSETS, OFFSETS, OFFSETS)
def test_passages_hold_all_the_text_once_and_keep_to_their_page(text, pages, headings, tables):
    pages, headings, tables = (sorted({int(x * len(text)) for x in xs}) for xs in (pages, headings, tables))
    found = passages(
        Document(
            text,
            headings=tuple(Heading(start, 1, "word") for start in headings),
            parts=tuple(Part(start, "page", 1) for start in pages),
            tables=tuple(map(Table, tables[::2], tables[1::2])),
        )
    )
    assert "".join("".join(passage.text.split()) for passage in found) == "".join(text.split())
    for passage in found:
        assert passage.text == text[passage.start : passage.end]
        assert 0 < len(passage.text) <= (4 * LONGEST if len(tables) > 1 else LONGEST)
        assert not any(passage.start < start < passage.end for start in pages)


def test_a_term_stays_with_its_definition():
    text = "Pumps are old. " * 26 + "\n\nshaft_speed (integer)\n\n" + "Sets the speed. " * 30
    assert any("shaft_speed (integer)\n\nSets" in passage.text for passage in passages(Document(text)))
