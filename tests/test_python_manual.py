"""A real folder: the sources of the Python manual, from Debian's python3.11-doc."""

from pathlib import Path

import pytest

from notebound import research

MANUAL = Path("/usr/share/doc/python3.11/html/_sources")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not MANUAL.is_dir(), reason="needs python3.11-doc")]


@pytest.mark.parametrize("limit", [None, 2000])
def test_a_question_is_answered_with_the_right_sentence_file_and_line(limit):
    question = "Which algorithm does the random module use as its core generator?"

    best = research(question, MANUAL, token_limit=limit).citations[0]

    assert best.source == "library/random.rst.txt"
    assert "Mersenne Twister" in best.quote
    assert best.quote.split("\n")[0] in (MANUAL / best.source).read_text("utf-8").split("\n")[best.line - 1]


def test_a_question_about_something_absent_is_declined():
    assert research("What is the recommended daily dose of ibuprofen?", MANUAL).status == "not_found"
