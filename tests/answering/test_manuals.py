import json

import pytest
from support.folders import write_files

from notebound.answering.pipeline import Pipeline
from notebound.documents.library import Library

BERTHS = "Berth,Depth,Operator\nAlder,9 m,Kestrel Lines\nBirch,14 m,Osprey Freight\n"


@pytest.fixture
def ask(tmp_path):
    return lambda files, question: Pipeline(Library(write_files(tmp_path / "shelf", files))).answer(question)


def quotes(findings):
    assert findings.found
    return [" ".join(evidence.quote.split()) for evidence in findings.evidence]


def test_a_dotted_name_finds_its_entry_even_if_it_is_a_common_word(ask):
    manual = (
        "tides\n=====\n\nThe tides module returns tables, which are cached.\n\n"
        ".. function:: which(port)\n              which(port, day)\n   :noindex:\n\n"
        "   Name the nearest gauge.\n"
    )
    best = quotes(ask({"tides.rst": manual}, "What does tides.which do?"))[0]
    assert best.startswith(".. function:: which(port)")
    assert best.endswith("Name the nearest gauge.")


@pytest.mark.parametrize(
    ("name", "example"),
    [
        ("a.rst", "\n\n.. code-block:: shell\n\n   gauge --zero\n"),
        ("a.md", "\n\n```sh\ngauge --zero\n```\n"),
    ],
)
def test_an_example_stays_with_its_introduction_wherever_a_passage_would_end(ask, name, example):
    text = "The harbour is old. " * 20 + "To reset the gauge, run:" + example + "\n" + "Ships come in. " * 30
    best = quotes(ask({name: text}, "How do I reset the gauge?"))[0]
    assert best.startswith("To reset the gauge, run:")
    assert "gauge --zero" in best


def test_comments_and_link_targets_are_not_quoted(ask):
    text = "# Gauges\n\n<!-- reset gauge -->\n\nA long press resets the gauge.\n\n[reset gauge]: #reset\n"
    assert quotes(ask({"a.md": text}, "How do I reset the gauge?")) == ["A long press resets the gauge."]


def test_a_definition_beats_a_mention(ask):
    files = {
        "a.md": "# Notes\n\nIf the sluice is shut, the sluice keeper rests.\n",
        "b.md": "# Parts\n\nThe quay is long. A sluice is a gate that holds back water.\n",
    }
    assert quotes(ask(files, "What is a sluice?"))[0] == "A sluice is a gate that holds back water."


def test_a_row_is_not_quoted_for_its_headers_alone(ask):
    rows = "".join(f"Pier {n},{n} m,Heron Ferries\n" for n in range(60))
    found = ask({"a.csv": BERTHS + rows}, "What is the depth and operator of berth Birch?")
    assert quotes(found) == ["Birch | 14 m | Osprey Freight"]


def test_a_row_that_is_missing_is_named(ask):
    assert (
        "never names Cedar"
        in ask({"a.csv": BERTHS}, "What is the depth and operator of berth Cedar?").doubts[0]
    )


def test_a_question_about_a_column_gets_rows(ask):
    assert "Kestrel Lines" in quotes(ask({"a.csv": BERTHS}, "Who is the operator?"))[0]


def test_a_table_without_rows_answers_nothing(ask):
    assert not ask({"a.csv": "Berth,Depth,Operator\n"}, "What is the depth of the berth?").found


@pytest.mark.parametrize("layout", [{}, {"indent": 2}, {"separators": (",\n", ": ")}])
def test_a_quote_from_json_keeps_to_one_object(ask, layout):
    berths = [{"berth": name, "depth": depth} for name, depth in [("Alder", 9), ("Birch", 14), ("Cedar", 7)]]
    best = quotes(ask({"a.json": json.dumps(berths, **layout)}, "What is the depth of berth Birch?"))[0]
    assert "Birch" in best
    assert "14" in best
    assert "Alder" not in best
    assert "Cedar" not in best


def test_a_long_sentence_is_not_shown_on_a_slight_chance(ask):
    rambling = "The ferry leaves " + "past the rocks and the sheds and the cranes, " * 12 + "in the end."
    files = {"a.md": "The night ferry leaves at ten. The day ferry leaves at noon.", "b.md": rambling}
    assert rambling not in quotes(ask(files, "When does the ferry leave at night?"))
