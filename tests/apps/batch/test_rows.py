import csv
import io
import json

from hypothesis import given
from hypothesis import strategies as st

from notebound.apps.batch.rows import Row
from notebound.apps.batch.tables import Table
from notebound.evidence.values import Citation


def cells(path, separator=","):
    return list(
        csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""), delimiter=separator)
    )


@given(st.text('=+-@＝;,\t\r\n" a1', max_size=8))
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(tmp_path, text):
    Table(tmp_path / "a.csv").write([Row(text, text, text, 1, "answered", text)])
    assert len(cells(tmp_path / "a.csv")) == 2
    for separator in ",;\t":
        rows = cells(tmp_path / "a.csv", separator)
        assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@＝"))]


def test_jsonl_keeps_the_text_exactly_and_csv_keeps_a_cell_within_what_excel_takes(tmp_path):
    rows = [Row("1", "=1+1", None, 1, "answered", "😀" * 20_000)]
    for name in ("a.csv", "a.jsonl"):
        Table(tmp_path / name).write(rows)
    kept = json.loads((tmp_path / "a.jsonl").read_bytes())
    assert (kept["question"], kept["answer"]) == ("=1+1", rows[0].answer)
    row = dict(zip(*cells(tmp_path / "a.csv"), strict=True))
    assert row["question"] == "'=1+1"
    assert len(row["answer"].encode("utf-16-le")) // 2 <= 32_767 and "[cut" in row["answer"]


def test_a_quoted_row_has_its_headers_beside_it(tmp_path):
    cited = Citation("a.csv", "Oslo | 62", None, 2, "row 2", "Port | Cranes", "n1", "")
    Table(tmp_path / "a.csv").write([Row("1", "How many?", None, 1, "answered", sources=[cited])])
    assert '[n1] a.csv, row 2: "Oslo | 62" (columns: Port | Cranes)' in cells(tmp_path / "a.csv")[1]


def test_a_cell_cannot_drive_a_terminal(tmp_path):
    Table(tmp_path / "a.csv").write(
        [Row("1", "Why?", None, 1, "answered", "\x1b[31m=red\x1b[0m\x07\x9b\nnext")]
    )
    assert "'=red\nnext" in cells(tmp_path / "a.csv")[1]
