import pytest

from notebound.answering.meaning.values import respective

COSTS = "In 2024 and 2023, fuel cost $1.5 million and $2 million, or 4% and 6% of sales, respectively"


@pytest.mark.parametrize(
    ("pointed_at", "years", "value"),
    [
        ("$1.5 million", ("2023",), "$2 million"),
        ("6%", ("2024",), "4%"),
        ("6%", ("2022",), ""),
        ("6%", (), ""),
        ("6%", ("2023", "2024"), ""),
    ],
)
def test_a_figure_is_matched_to_its_year_by_its_place(pointed_at, years, value):
    assert respective(COSTS, COSTS.index(pointed_at), len(pointed_at), years) == value


def test_lists_of_different_lengths_give_no_value():
    assert respective("Fuel cost $5, $6 and $7 in 2024 and 2023, respectively", 10, 2, ("2024",)) == ""
