import pytest

from notebound.evidence.verdicts.restating import (
    in_terms_of,
    with_lengths_as_figures,
    with_shares_as_percents,
)

AGREEMENT = (
    'Between Quay Pension Trust, a trust (the "Fund"), and Quay Advisers Ltd, a company (the "Manager").\n'
    + "The Fund shall pay the Manager. " * 4
)


def test_a_name_becomes_its_defined_term_unless_both_parties_have_it():
    assert in_terms_of("It pays the Quay Advisers fee.", AGREEMENT) == "It pays the Manager fee."
    assert in_terms_of("It pays Quay.", AGREEMENT) == "It pays Quay."


@pytest.mark.parametrize(
    ("words", "passage", "restated"),
    [
        ("Roughly nine in ten adults swim.", "91% swim.", "Roughly 90% of adults swim."),
        ("Two thirds of them swim.", "66% swim.", "about 67% of them swim."),
        ("Nine in ten swim.", "Nine in ten swim, and 5% dive.", "Nine in ten swim."),
        ("It cost a quarter of a million.", "It rose 5%.", "It cost a quarter of a million."),
    ],
)
def test_a_share_is_put_as_the_passage_puts_it(words, passage, restated):
    assert with_shares_as_percents(words, passage) == restated


def test_a_length_of_time_is_a_figure_and_a_rate_is_none():
    assert with_lengths_as_figures("It is $5 a month, on a week's notice.") == (
        "It is $5 a month, on one week's notice."
    )
