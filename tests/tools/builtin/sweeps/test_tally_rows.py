import pytest
from support.calls import Run
from support.folders import write_files

from notebound import ScriptedModel, call, research

ROWS = "".join(f"2025-{1 + n % 3:02}-15,{'Oil' if n % 2 else 'Gas'},${n}\n" for n in range(1, 401))


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path / "books", {"a.csv": f"Date,Payee,Amount\n{ROWS}Total,,$80200\n"})


def tally(**arguments):
    return call("tally_rows", **{"path": "a.csv", "operation": "total", "column": "Amount"} | arguments)


def test_a_model_filters_and_groups_rows(folder):
    run = Run(
        tally(where=["payee=oil", "Amount<=9"], after="2025-02", before="2025-03"),
        tally(by="Payee"),
        tally(operation="count", column="", by="month"),
        folder=folder,
    )

    assert "1 + 7 = $8" in run.texts[0]
    assert "Oil: $40,000\nGas: $40,200" in run.texts[1] and "2025-02: 134" in run.texts[2]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"column": "Cost"}, "Date | Payee | Amount"),
        ({"where": ["Payee=Coal"]}, "Some that it has: Oil, Gas"),
        ({"where": ["Oil"]}, "is no condition"),
        ({"where": ["Date>2025-01-01"]}, "give after and before"),
        ({"column": ""}, "Give the column"),
    ],
)
def test_a_wrong_call_says_what_would_do(folder, arguments, said):
    assert said in Run(tally(**arguments), folder=folder).texts[0]


@pytest.mark.parametrize(("figure", "stands"), [("$40,000", True), ("$41,000", False)])
def test_a_models_figure_is_held_to_the_result(folder, figure, stands):
    note = call("add_note", text="", source="a.csv", quote="2025-02-15 | Oil | $1")
    done = call("write_summary", text=f"We paid {figure} to Oil [n1].")
    model = ScriptedModel([tally(where=["Payee=Oil"]), note, done, done])
    answer = research("What did oil cost?", folder, model=model)

    assert (not answer.unverified, "the sum of Amount in 200 rows = 40,000" in answer.text) == (
        stands,
        stands,
    )


def test_it_is_offered_only_where_there_is_a_table(folder, docs):
    assert "tally_rows" in Run(folder=folder).offered and "tally_rows" not in Run(folder=docs).offered
