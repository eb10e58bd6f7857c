"""The built-in researcher answers from the notebook and earlier sessions, and compares in one table."""

import pytest
from support.leases import HOW_MUCH, PETS, RENT, amend, leases
from support.sessions import write_folder

from notebound import Agent, Notebook, research
from notebound.answering.understand.earlier_work import remembered_topic
from notebound.apps.conversation import catalog

LEARNED = "What have we learned about the rent?"


@pytest.fixture
def flat(tmp_path):
    return leases(tmp_path / "flat")


@pytest.mark.parametrize(
    ("question", "topic"),
    [
        ("what did we find out about parking so far", "parking"),
        ("Please summarize my notes on the Acme lease.", "the Acme lease"),
        ("What’s in my notebook?", ""),
        ("What do we already know about fees?", "fees"),
        ("What do we know about fees?", None),
        ("Summarise the notes", None),
        ("What did we find in the warehouse?", None),
        ("What have the auditors learned about fraud?", None),
    ],
)
def test_only_a_question_about_ones_own_work_is_taken_for_one(question, topic):
    assert remembered_topic(question) == topic


def test_what_was_learned_is_what_was_cited_on_that_subject_until_its_session_is_deleted(flat, out):
    research(HOW_MUCH, flat, out)
    research("Are pets allowed?", flat)

    assert [citation.quote for citation in research(LEARNED, flat).citations] == [RENT]

    catalog.delete(out)
    assert research(LEARNED, flat).status == "not_found"


def test_my_notes_are_the_notebook_and_this_session_and_never_the_other_documents(flat):
    assert research("Summarise my notes", flat).status == "not_found"
    Notebook(flat).add("Call the landlord.")
    assert research("Summarise my notes", flat).status == "answered"
    Notebook(flat).keep_passage("lease.md", PETS)
    agent = Agent(flat)
    agent.run(HOW_MUCH)

    answer = agent.run("Summarise my notes")

    assert {PETS, RENT} == {citation.quote for citation in answer.citations}
    assert "Call the landlord." in answer.text and "hedge" not in answer.text
    assert ([doubt.reason for doubt in answer.unverified], answer.sure) == (
        ["your own line in the notebook"],
        False,
    )


def test_what_a_new_document_may_overturn_is_not_recounted_as_sure(flat):
    Notebook(flat).keep(research(HOW_MUCH, flat))
    amend(flat)

    answer = research(LEARNED, flat)

    assert (answer.sure, "look at amendment.md" in answer.text) == (False, True)


def test_a_line_of_ones_own_answers_where_the_documents_do_not(flat):
    Notebook(flat).add("The parking space is number 14.")

    answer = research("Which is the parking space?", flat)

    assert (answer.sure, answer.citations) == (False, [])
    assert "your own line in the notebook" in answer.text and "number 14" in answer.text


def test_several_documents_on_several_things_are_one_table_with_units(tmp_path):
    def report(name, sales, research):
        rows = f"| Net sales | $ {sales} | $ 1 |\n| Research and development | $ {research} | $ 2 |\n"
        return f"# {name} annual report\n\n(in millions)\n\n| | 2024 | 2023 |\n|---|---|---|\n{rows}"

    figures = {"Alder": ("8,100", 310), "Birch": ("6,200", 420), "Cedar": ("4,300", 530)}
    docs = write_folder(
        tmp_path / "docs", {f"{name}.md": report(name, *two) for name, two in figures.items()}
    )

    answer = research(
        "Compare Alder, Birch and Cedar on net sales, staff and research and development in 2024", docs
    )

    header, _, *rows = [line.strip("| ").split(" | ") for line in answer.text.split("\n") if line[:1] == "|"]
    assert header == ["Document", "net sales in 2024", "staff in 2024", "research and development in 2024"]
    for (name, sales, staff, spent), (wanted, two) in zip(rows, figures.items(), strict=True):
        assert (name, staff) == (wanted, "not found")
        assert f"{two[0]} million" in sales and f"{two[1]} million" in spent
    assert not answer.sure
