"""Dates as filters, and the count of what was looked at."""

import datetime
import json

import pytest
from support.calls import Run
from support.folders import write_files

from notebound import UsageError, call, research
from notebound.session.values import Coverage

FILES = {
    "2023-05-02 minutes.txt": "The plot fee is 20 crowns.\n",
    "spring.txt": "Date: 7 May 2024\n\nThe plot fee is 25 crowns.\n",
    "log.md": "## 3 May 2022\n\nThe plot fee is 15 crowns.\n\n## 4 April 2025\n\nPlot fee: 30 crowns.\n",
    "leaflet.txt": "The plot fee is 99 crowns.\n",
}


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path / "plots", FILES)


def test_an_answer_keeps_to_the_period_and_shows_the_date_and_what_was_left_out(folder, out):
    answer = research(
        "What is the plot fee?", folder, output=out, after=datetime.date(2024, 1, 1), before=2025
    )

    assert [(each.source, each.date) for each in answer.citations] == [("spring.txt", "2024-05-07")]
    assert "dated 2024-05-07" in answer.text and "Left out for having no date: 1." in answer.text
    stored = json.loads((out / "answer.json").read_text("utf-8"))
    assert stored["citations"][0]["date"] == "2024-05-07"
    assert stored["coverage"] == {"documents": 1, "searched": 1, "read": 1, "cited": 1}


def test_a_period_with_no_document_is_not_found_and_one_that_is_no_date_is_refused(folder):
    answer = research("What is the plot fee?", folder, after="2030")

    assert answer.status == "not_found" and "No document in scope is dated from 2030-01-01." in answer.text
    with pytest.raises(UsageError, match="is no date"):
        research("What is the plot fee?", folder, before="spring")


@pytest.mark.parametrize("made", [("search", {"query": "plot fee"}), ("grep", {"pattern": "plot fee"})])
def test_a_model_filters_by_the_day_of_each_entry(folder, made):
    (text,) = Run(call(made[0], **made[1], after="2025"), folder=folder).texts

    assert "dated 2025-04-04" in text and "30 crowns" in text and text.count("crowns") == 1


def test_a_model_can_narrow_the_users_period_and_not_widen_it(folder):
    run = Run(call("list_files", after="2020", before="2025"), folder=folder, after="2024")

    assert run.texts == ["1 of 4 documents:\nspring.txt (2024-05-07)"]


def test_the_filters_are_offered_only_where_documents_have_dates(folder, docs):
    for name in ("search", "grep", "list_files"):
        assert {"after", "before"} <= Run(folder=folder).offered[name].parameters["properties"].keys()
        assert "after" not in Run(folder=docs).offered[name].parameters["properties"]


def test_coverage_counts_what_was_searched_and_shown(folder):
    calls = call("grep", pattern="25 crowns", after="2024"), call("read_file", path="leaflet.txt")

    assert Run(*calls, folder=folder).answer.coverage == Coverage(4, 2, 2, 0)
