from notebound.apps.servers.app.source.leaves import blocks_of, leaves_of
from notebound.documents.text.document import Document, Part


def test_a_long_text_is_cut_between_lines_and_loses_none():
    document = Document("".join(f"Line {number} of the log.\n" for number in range(5000)))

    leaves = leaves_of(document)
    shown = [block.text[0][0] for leaf in leaves for block in blocks_of(document, leaf, [])]

    assert len(leaves) > 3
    assert "\n".join(shown) == document.text.rstrip()


def test_a_blank_page_keeps_its_number_and_an_attached_page_is_not_drawn():
    parts = Part(0, "page 1", 1), Part(4, "page 3", 3), Part(10, "note.pdf, page 1", 1)

    leaves = leaves_of(Document("One\nThree\nAttached\n", parts=parts))

    assert [leaf.page for leaf in leaves] == [1, 2, 3, None]
