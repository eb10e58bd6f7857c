from notebound.documents.text.document import Document, Table
from notebound.documents.text.passages import split_passages
from notebound.documents.text.windows import split_windows


def test_a_tables_headers_are_no_window_even_where_their_cells_are_unknown():
    text = "Year ended May 31, 2024\nSales\nBoats 810"
    table = Table(0, len(text), cells=((), (), (0, 5, 6, 9)), header_rows=2)
    document = Document(text, tables=(table,))
    windows = [w for each in split_passages("a", document, "english") for w in split_windows(each, document)]
    assert [window.text for window in windows] == ["Boats 810"]
