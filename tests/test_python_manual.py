"""A real folder: the sources of the Python manual, from Debian's python3.11-doc."""

from pathlib import Path

import pytest

from notebound import research

MANUAL = Path("/usr/share/doc/python3.11/html/_sources")
QUESTION = "Which algorithm does the random module use as its core generator?"
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not MANUAL.is_dir(), reason="needs python3.11-doc")]


@pytest.mark.parametrize("limit", [None, 2000])
def test_a_question_is_answered_with_the_right_sentence_file_and_line(small_models, limit):
    best = research(QUESTION, MANUAL, token_limit=limit).citations[0]

    assert best.source == "library/random.rst.txt"
    assert "Mersenne Twister" in best.quote
    assert best.quote.split("\n")[0] in (MANUAL / best.source).read_text("utf-8").split("\n")[best.line - 1]


def test_by_words_alone_it_is_one_of_the_two_closest_passages():
    answer = research(QUESTION, MANUAL, meaning="off")

    assert not answer.sure
    assert any("Mersenne Twister" in each.quote for each in answer.citations[:2])


def test_a_question_about_something_absent_is_declined():
    assert research("What is the recommended daily dose of ibuprofen?", MANUAL).status == "not_found"
