"""Floors, a little under what was measured, so that a change that makes answers worse fails."""

import pytest
from everyday import ask_all, figures
from support.firm import QUESTION_SET

from notebound.answering.process import PROCESS


def test_by_words_alone():
    got = figures(ask_all(QUESTION_SET, None))
    assert (got["right"] >= 50, got["top3"] >= 70, got["trust"] >= 94) == (True,) * 3, got


@pytest.mark.slow
def test_with_the_small_models(small_models):
    got = figures(ask_all(QUESTION_SET, PROCESS.meaning("on")))
    assert (got["right"] >= 72, got["sure"] >= 27, got["trust"] >= 90) == (True,) * 3, got
    assert (got["declined"] >= 40, got["refused"] <= 10) == (True,) * 2, got
