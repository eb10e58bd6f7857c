from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.calls import Run
from support.folders import write_files

from notebound import ToolFailure, call
from notebound.documents.tables.numbers import read_numbers


def stats(folder, content, name="t.csv", **arguments):
    write_files(folder, {name: content})
    return Run(
        call("compute_stats", path=name, column="tonnes", **arguments), folder=folder, data=True
    ).texts[0]


def test_statistics_of_numbers_are_exact():
    assert Run(call("compute_stats", numbers=[0.1, 0.2, 0.6]), data=True).texts == [
        "count 3, sum 0.9, mean 0.3, median 0.2, min 0.1, max 0.6, sample standard deviation 0.264575"
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", 'Pier,Tonnes,Note\nA,"1,200.5",x\n,-0.5,\nC,300,\n'),
        ("t.csv", "Report\r\n\r\nPier;Tonnes\r\nA;1.200,5\r\nB;−0,5\r\nC;300\r\n".encode("utf-16")),
        ("t.tsv", "Tonnes\tPier\n$1 200.50\tA\n($0.50)\tB\n$300\tC\n"),
        ("t.csv", "Tonnes\n1200.5\n-0.5\n3e2\n"),
        ("t.md", "| Pier | **Tonnes** |\n|---|--:|\n| A\\|1 | 1200.5 |\n|B|-.5|\n| C | 300 |\n"),
    ],
)
def test_a_column_is_read_however_it_is_written(tmp_path, name, content):
    assert "count 3, sum 1500, mean 500, median 300, min -0.5, max 1200.5" in stats(tmp_path, content, name)


def test_what_is_left_out_is_named(tmp_path):
    lines = stats(tmp_path, "Pier,Tonnes\nA,1\nB,n/a\nC,\nD,2\nTotal,3\n").splitlines()
    assert "count 2, sum 3," in lines[0]
    assert lines[1:] == [
        "Left out as totals (1): row 6 (3).",
        "Left out as not numbers (1): row 3 (n/a).",
        "Left out as empty (1): row 4.",
    ]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Pier;Tonnes\nA;1,200\nB;3\n", "1,200 can be read in two ways"),
        ("Pier;Tonnes\nA;1,5\nB;2.5\n", "both 2.5 and 1,5"),
        ("Pier;Tonnes\nA;$1\nB;€2\n", "mixes units"),
        ("Pier;Weight\nA;1\nB;2\n", "Pier | Weight"),
        ("Pier;Tonnes\nA;4;1\nB;2\nC;3\n", "row 2"),
        ("Tonnes;Tonnes\n1;1\n2;2\n", "Two columns"),
    ],
)
def test_a_doubtful_column_is_an_error_and_not_a_guess(tmp_path, content, words):
    text = stats(tmp_path, content)
    assert text.startswith("Error") and words in text


def test_the_decimal_mark_can_be_given(tmp_path):
    assert "sum 4.2," in stats(tmp_path, "Pier;Tonnes\nA;1,200\nB;3\n", decimal=",")


def test_sheets_with_the_same_column_are_added_only_when_asked(tmp_path):
    book = openpyxl.Workbook()
    for year in (2019, 2020):
        sheet = book.create_sheet(str(year))
        for row in (["Pier", "Tonnes"], ["A", year / 10], ["B", 1]):
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    calls = [
        call("compute_stats", path="t.xlsx", column="Tonnes", tables=chosen) for chosen in ([], [2], [1, 2])
    ]
    unsure, one, both = Run(*calls, folder=tmp_path, data=True).texts
    assert "2 tables have that column" in unsure and "2020" in unsure
    assert "sum 203," in one and "sum 405.9," in both


@pytest.mark.parametrize(
    "cell", ["2019-03-01", "1.2.2019", "10²", "INV-204", "3-4", "12 15", "1e9999", "NaN", "5 kg"]
)
def test_what_only_looks_like_a_number_is_not_one(cell):
    assert read_numbers([cell], "").values == [None]


@given(
    st.lists(st.decimals(-(10**9), 10**9, places=2), min_size=1), st.sampled_from([",.", ".,", " ,", "'."])
)
def test_amounts_read_back_in_any_convention(amounts, marks):
    cells = [f"{amount:,}".translate(str.maketrans(",.", marks)) for amount in amounts]
    assert read_numbers(cells, "").values == amounts


def test_a_point_that_could_group_thousands_is_remarked_on():
    read = read_numbers(["1.200"], "")
    assert read.values == [Decimal("1.2")] and "decimal mark" in read.remark
    with pytest.raises(ToolFailure):
        read_numbers(["1,200"], "")
    with pytest.raises(ToolFailure, match="two ways"):
        read_numbers(["1.200", "950"], "")


def test_json_is_parsed_from_a_file_a_result_or_text(tmp_path):
    def fleet() -> dict:
        """The fleet."""
        return {"ships": [{"a/b": 1}]}

    files = {"a.json": '\ufeff{"says": "a \\"b\\" \\u00e9"}', "b.jsonl": '{"n": 1}\r\n\r\n{"n": 2}\r\n'}
    run = Run(
        call("json_parse", source="a.json", pointer="/says"),
        call("json_parse", source="b.jsonl", pointer="/1"),
        call("fleet"),
        call("json_parse", source="fleet", pointer="/ships/0/a~1b"),
        call("json_parse", source="a.json", pointer="/said"),
        call("json_parse", text="[1]", pointer="/1"),
        call("json_parse", text='{"n": 1}\n{"n": }'),
        folder=write_files(tmp_path, files),
        tools=[fleet],
        data=True,
    )
    assert [run.texts[0], run.texts[1], run.texts[3]] == ['a "b" é', '{"n": 2}', "1"]
    assert "The keys are: says" in run.texts[4] and "a list of 1" in run.texts[5]
    assert "line 2 column 7" in run.texts[6]


def test_only_results_drawn_from_a_source_are_evidence(tmp_path):
    write_files(tmp_path, {"t.csv": "Pier,Tonnes\nA,1\nB,2\n"})
    run = Run(
        call("json_parse", text='"The pier fell."'),
        call("compute_stats", numbers=[99]),
        call("compute_stats", path="t.csv", column="Tonnes"),
        call("add_note", text="", source="json_parse", quote="The pier fell."),
        call("add_note", text="", source="compute_stats", quote="sum 99"),
        call("add_note", text="", source="compute_stats", quote="count 2, sum 3"),
        folder=tmp_path,
        data=True,
    )
    assert ["Not noted" in text for text in run.texts[3:]] == [True, True, False]


@pytest.mark.parametrize(
    ("rows", "doubted"),
    [
        ("A,1\nB,2\nTotal landings,3\nC,5", "row 4 (3)"),
        ("A,1\nB,2\n,3", "row 4 (3)"),
        ("Total Energies,7\nB,2", "row 2 (7)"),
        ("Allen,1\nSumburgh,1", None),
    ],
)
def test_a_counted_row_that_may_be_a_total_is_named(tmp_path, rows, doubted):
    summary, *remarks = stats(tmp_path, f"Pier,Tonnes\n{rows}\n").splitlines()
    assert f"count {len(rows.splitlines())}," in summary
    assert remarks == ([f"Counted, but may be totals (1): {doubted}."] if doubted else [])


def test_a_code_is_not_an_amount():
    assert read_numbers(["SKU123", "INV-204", "USD100", "USD 5"], "").values == [None, None, 100, 5]


def test_a_long_figure_is_not_rounded(tmp_path):
    assert f"sum {10**31 + 2}," in stats(tmp_path, f"Pier,Tonnes\nA,{10**31 + 1}\nB,1\n")


def test_json_numbers_stay_as_they_were_written():
    text = '{"price": 1.10, "all": [0.10000000000000000001, 1e400, ' + "9" * 5000 + ', null, "é"]}'
    calls = call("json_parse", text=text), call("json_parse", text=text, pointer="/price")
    deep = call("json_parse", text="[" * 100_000)
    assert Run(*calls, deep, data=True).texts == [text, "1.10", "Error: That JSON is nested too deeply."]
