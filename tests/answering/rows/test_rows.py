import random
from decimal import Decimal

import pytest
from support.folders import write_files

from notebound import Agent, research

EXPENSES = """Date,Payee,Category,Amount
2025-01-06,Marsh Oil,Heating,$310
2025-01-19,Quill & Co,Office,$42
2025-01-22,Total Gas,Heating,"$1,100"
,January total,,"$1,452"
2025-02-07,Marsh Oil,Heating,$285
2025-02-21,Fern Care,Grounds,$150
,Subtotal,,$435
2025-03-05,marsh oil,Heating,$190
2025-03-22,Quill & Co,Office,$18
,,,$208
Total,,,"$2,095"
"""
STAFF = """# Staff

| Name | Team | Hours |
|---|---|---|
| Ada | Kitchen | 30 |
| Bo | Garden | 12 |
| Cy | Kitchen | 25 |

The maximum hours are 40.
"""


@pytest.fixture
def ask(tmp_path):
    def run(question, files=None, **options):
        files = files or {"expenses.csv": EXPENSES, "staff.md": STAFF}
        return research(question, write_files(tmp_path / "books", files), **options)

    return run


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is the total amount?", "$2,095"),
        ("How much did we pay Total Gas?", "$1,100"),
        ("How much did we spend in February?", "$435"),
        ("What is the total for Office and Grounds?", "$210"),
        ("What's the total excluding heating since February 2025?", "$168"),
        ("What is the average heating expense?", "$471.25"),
        ("How many payments to Marsh were over $200?", "2"),
        ("How many different payees are there?", "4"),
        ("What was the smallest expense?", "$18"),
        ("Which category did we spend the most on?", "Heating"),
        ("Which month had the lowest spending?", "2025-03"),
        ("When was the largest payment?", "2025-01-22"),
        ("How many hours does the kitchen team work in total?", "55"),
        ("Who has the fewest hours?", "Bo"),
    ],
)
def test_a_question_over_rows_is_worked_out_without_the_subtotals(ask, question, value):
    answer = ask(question)

    assert (answer.value, answer.sure) == (value, True)


def test_the_rows_and_the_sum_are_shown_at_the_smallest_limit(ask):
    answer = ask("What is the total amount for Marsh Oil?", token_limit=2000)

    assert [each.place for each in answer.citations] == ["row 2", "row 6", "row 9"]
    assert answer.sure and "310 + 285 + 190 = $785" in answer.text


def test_a_follow_up_and_the_users_period_choose_other_rows(tmp_path):
    agent = Agent(write_files(tmp_path / "books", {"expenses.csv": EXPENSES}), after="2025-02")

    assert agent.run("What is the total amount for Marsh Oil?").value == "$475"
    assert agent.run("And for Fern Care?").value == "$150"


def test_a_verb_that_starts_the_files_name_stays_in_a_follow_up(tmp_path):
    agent = Agent(write_files(tmp_path / "books", {"spending.csv": f"Spending\n\n{EXPENSES}", "a.md": STAFF}))

    assert agent.run("How much did we spend on heating?").value == "$1,885"
    assert agent.run("And since February?").value == "$475"


def test_each_group_has_its_own_total(ask):
    assert "- Heating: $1,885\n- Office: $60\n- Grounds: $150" in ask("Total by category").text


@pytest.mark.parametrize(
    ("question", "rows", "doubt"),
    [
        ("What is the total for Oil including VAT?", "", 'takes no account of "including" or "VAT"'),
        ("What is the total for Oil?", "2025-03-01,Oil,about 40\n", '"about 40" at row 4'),
        ("What is the total for Oil?", "2025-03-01,Oil,1,200\n", "more cells than headers"),
        ("What is the total amount?", ",,7\n", "may be a total"),
        ("What is the total amount?", "Total,,99\n", "own total, at row 4, is 99"),
        ("What is the total in January?", "2024-01-01,Oil,7\n", "several years"),
        ("What is the total in January?", "03/01/2025,Oil,7\n", "two ways"),
    ],
)
def test_what_could_make_the_result_wrong_is_named(ask, question, rows, doubt):
    answer = ask(question, {"a.csv": f"Date,Payee,Amount\n2025-01-06,Oil,10\n2025-02-06,Oil,20\n{rows}"})

    assert not answer.sure and doubt in answer.text


def test_two_lists_that_fit_are_not_added_and_two_currencies_are_not_either(ask):
    rows = "Payee,Amount\nOil,{}\nOil,$20\n"

    assert (
        "Other lists fit too"
        in ask("Total for Oil?", {"a.csv": rows.format("$1"), "b.csv": rows.format("$2")}).text
    )
    assert "mixes units" in ask("Total for Oil in c.csv?", {"c.csv": rows.format("€1")}).text


def test_a_question_that_is_not_about_the_rows_gets_no_sum(ask):
    assert not ask("What is the total for Acme?").sums
    assert not ask("How many visitors does the kitchen team have?").sums
    assert ask("What are the maximum hours?").citations[0].quote == "The maximum hours are 40."
    assert ask("How much did we spend on Grounds in March?").status == "not_found"


def test_a_long_list_is_added_exactly_and_only_its_first_rows_are_quoted(ask):
    chance = random.Random(1)
    rows = [(chance.choice(["Oil", "Gas"]), Decimal(chance.randrange(10**6)).scaleb(-2)) for _ in range(3000)]
    text = "Payee;Amount\n" + "".join(f"{name};{str(amount).replace('.', ',')}\n" for name, amount in rows)
    answer = ask("What is the total amount for Oil?", {"a.csv": text})

    assert answer.value == f"{sum(amount for name, amount in rows if name == 'Oil'):,}"
    assert answer.sure and len(answer.citations) == 5


def test_a_range_of_years_has_those_between_and_a_figure_has_its_scale(ask):
    files = {"a.csv": "Year,Grants (in thousands)\n2020,1\n2021,2\n2022,4\n2023,8\n"}

    assert ask("What is the sum of grants from 2020 to 2022?", files).value == "7 thousand"
    assert ask("What is the sum of grants in 2020 and 2022?", files).value == "5 thousand"
    assert not ask("What is the sum of grants since 2021?", files).sure
