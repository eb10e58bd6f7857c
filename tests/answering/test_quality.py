"""Floors, a little under what was measured, so that a change that makes answers worse fails."""

import pytest
from everyday import score
from support.firm import QUESTION_SET


def test_by_words_alone():
    figures = score(QUESTION_SET, "off")
    assert figures["right"] >= 50, figures
    assert figures["top3"] >= 70, figures
    assert figures["sure"] >= 10, figures
    assert figures["misled"] <= 7, figures


@pytest.mark.slow
def test_with_the_small_models(small_models):
    figures = score(QUESTION_SET, "on")
    assert figures["right"] >= 72, figures
    assert figures["sure"] >= 27, figures
    assert figures["misled"] <= 7, figures
    assert figures["declined"] >= 45, figures
    assert figures["refused"] <= 17, figures
