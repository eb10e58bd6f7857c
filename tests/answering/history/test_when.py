from datetime import date

import pytest

from notebound.answering.history.every import asked_for_cases
from notebound.answering.history.moments import find_moments
from notebound.answering.history.when import find_order, find_period

KNOWN = ["2023-03-07", "2023-11-14", "2024-01-09", "2024-03-12", "2024-04-03", "2024-06-11"]


@pytest.mark.parametrize(
    ("asked", "period"),
    [
        ("at the June 2024 meeting", "in 2024-06"),
        ("at the 12 March 2024 committee meeting", "on 2024-03-12"),
        ("in the minutes of March 12th, 2024", "on 2024-03-12"),
        ("on Tuesday 12 march", "on 2024-03-12"),
        ("on 2024-03-12", "on 2024-03-12"),
        ("on 03/04/2024", "on 2024-04-03"),
        ("in November", "in 2023-11"),
        ("in 2023", "in 2023"),
        ("in Q1 2024", "from 2024-01-01 to 2024-03-31"),
        ("since March", "from 2024-03-01"),
        ("from May 2023 onwards", "from 2023-05-01"),
        ("after the November meeting", "from 2023-12-01"),
        ("before 2024", "up to 2023-12-31"),
        ("as of January 2024", "up to 2024-01-31"),
        ("between March and June 2023", "from 2023-03-01 to 2023-06-30"),
        ("at the first meeting of 2024", "on 2024-01-09"),
        ("at the last meeting in 2023", "on 2023-11-14"),
        ("at the last meeting", "on 2024-06-11"),
    ],
)
def test_a_period_is_taken_out_of_the_question(asked, period):
    when = find_period(f"Who took the notes {asked}?", KNOWN)

    assert (when.rest, str(when.period)) == ("Who took the notes?", period)


@pytest.mark.parametrize(
    "question",
    [
        "What is the budget for 2025?",
        "Who may attend?",
        "When is the June 2025 meeting?",
        "Was the fee in 2023 higher than in 2024?",
        "Who came on 05/06/2024?",
    ],
)
def test_a_date_that_is_only_spoken_of_sets_no_period(question):
    assert not find_period(question, KNOWN).period


def test_the_date_of_a_record_outranks_one_that_is_spoken_of():
    when = find_period("What was forecast in 2025 at the March 2024 meeting?", KNOWN)

    assert (when.rest, str(when.period)) == ("What was forecast in 2025?", "in 2024-03")


@pytest.mark.parametrize(
    ("words", "period"),
    [
        ("yesterday", "on 2024-02-29"),
        ("last month", "in 2024-02"),
        ("this year", "in 2024"),
        ("last week", "from 2024-02-19 to 2024-02-25"),
        ("the past 2 weeks", "from 2024-02-16 to 2024-03-01"),
    ],
)
def test_a_time_may_be_counted_from_today(words, period):
    assert [str(each.period) for each in find_moments(words, KNOWN, date(2024, 3, 1))] == [period]


@pytest.mark.parametrize(
    ("question", "order"),
    [
        ("Who is the chair now?", "latest"),
        ("Who is the chair?", "present"),
        ("What are the current assets?", "present"),
        ("Who was the first chair?", "first"),
        ("What was the first quarter's income?", ""),
        ("Who proposed the fee?", ""),
    ],
)
def test_a_question_says_which_of_several_statements_it_wants(question, order):
    assert find_order(question)[0] == order


@pytest.mark.parametrize(
    ("question", "end"),
    [
        ("List every mention of the pond.", ""),
        ("Could you find all references to the pond in the minutes?", ""),
        ("Give me a timeline of the pond", ""),
        ("When did the committee talk about the pond?", ""),
        ("How many times was the pond discussed?", ""),
        ("Which meetings covered the pond?", ""),
        ("What updates were there on the pond? List them all.", ""),
        ("Show me every time the pond came up", ""),
        ("What's the latest on the pond?", "latest"),
        ("When did we last discuss the pond?", "latest"),
        ("When was the pond first mentioned?", "first"),
    ],
)
def test_a_request_for_cases_is_cut_to_its_subject(question, end):
    wanted = asked_for_cases(question, in_a_history=True)

    assert (wanted.subject, wanted.end, wanted.decisions) == ("the pond", end, False)


def test_decisions_are_told_from_mentions_and_other_folders_keep_their_questions():
    wanted = asked_for_cases("List every decision the committee made about the pond", in_a_history=False)

    assert (wanted.subject, wanted.decisions) == ("the pond", True)
    assert not asked_for_cases("When was the fee raised?", in_a_history=False)
    assert not asked_for_cases("What is the status of the contractor?", in_a_history=False)
