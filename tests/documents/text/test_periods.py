import pytest

from notebound.documents.text.periods import find_dates, stated_date


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("1 march 2024", "2024-03-01"),
        ("THE 1ST  DAY OF MARCH,\n2024", "2024-03-01"),
        ("March 1 , 2024", "2024-03-01"),
        ("March 1,2024", "2024-03-01"),
        ("1. März 2024", "2024-03-01"),
        ("Exhibit 3\nAugust 7, 1997", "1997-08-07"),
        ("2024/03/01T10:00", "2024-03-01"),
        ("25/12/2024", "2024-12-25"),
        ("Sept. 2024", "2024-09"),
        ("2024-03", "2024-03"),
        ("3/4/2024", ""),
        ("30 February 2024", ""),
        ("1 March", ""),
    ],
)
def test_a_date_is_the_same_however_it_is_spelt_and_empty_where_it_is_unclear(text, iso):
    assert stated_date(text) == iso


def test_a_word_that_is_also_a_month_is_no_date():
    assert not find_dates("Up to 3 may attend, and 20 march behind them.")
