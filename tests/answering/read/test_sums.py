import pytest
from support.sessions import write_folder

from notebound import research
from notebound.answering.read.sums import find_sum
from notebound.documents.readers import read_bytes

ACCOUNTS = """# Port accounts

(In thousands of dollars)

| | 2024 | 2023 | 2022 |
|---|---|---|---|
| Freight income | $6,300 | $5,600 | $4,900 |
| Mooring fees | 1,700 | 1,900 | 1,500 |
| Total income | 8,000 | 7,500 | 6,400 |
| Operating margin | 41.5% | 38.0% | 36.0% |
"""


@pytest.fixture
def ask(tmp_path):
    folder = write_folder(tmp_path / "docs", {"accounts.md": ACCOUNTS})
    return lambda question, **options: research(question, folder, **options)


@pytest.mark.parametrize(
    ("question", "value", "expression"),
    [
        ("What was the change in mooring fees from 2023 to 2024?", "-200 thousand", "1,700 - 1,900"),
        ("What was the growth rate of freight income in 2024?", "12.5%", "(6,300 - 5,600) / 5,600 * 100"),
        ("What share of total income was freight income in 2024?", "78.75%", "6,300 / 8,000 * 100"),
        ("What is the sum of mooring fees from 2022 to 2024?", "5,100 thousand", "1,500 + 1,900 + 1,700"),
        ("What was the average freight income in 2022 and 2023?", "$5,250 thousand", "(4,900 + 5,600) / 2"),
        ("How much did the operating margin rise in 2024?", "3.5 percentage points", "41.5 - 38.0"),
    ],
)
def test_plain_arithmetic_on_a_tables_cells_is_answered_with_its_sum(ask, question, value, expression):
    answer = ask(question, token_limit=2000)

    assert (answer.value, answer.sure, answer.checks) == (value, True, ["quotes", "figures"])
    assert f"Calculated: {expression} = " in answer.text


@pytest.mark.parametrize(
    "question",
    [
        "What was the change in container freight income from 2023 to 2024?",
        "What was the change in mooring fees from 2020 to 2024?",
        "What was the change in the average of mooring fees between 2023 and 2024?",
        "What was the percentage change in the operating margin in 2024?",
    ],
)
def test_it_is_not_sure_where_the_question_asks_for_more_than_the_rows_give(ask, question):
    assert not ask(question).sure


@pytest.mark.parametrize(
    ("question", "doubt"),
    [
        ("By how much did freight income decrease in 2024?", "it fell, and it rose"),
        (
            "What was the annual growth rate of freight income from 2022 to 2024?",
            "you asked for a yearly one",
        ),
    ],
)
def test_a_sum_of_another_direction_or_period_says_so(ask, question, doubt):
    assert doubt in ask(question).text


def test_a_row_called_total_is_not_added_up_over_the_years(ask):
    answer = ask("What was total income in 2023 and 2024?")

    assert (answer.sums, answer.citations[0].quote.count("7,500")) == ([], 1)


def test_it_is_not_sure_where_two_tables_fit_and_differ(ask, tmp_path):
    (tmp_path / "docs" / "accounts.md").write_text(
        f"{ACCOUNTS}\nAgain\n\n{ACCOUNTS.replace('1,700', '1,800')}"
    )

    assert not ask("What was the change in mooring fees from 2023 to 2024?").sure


def change_in_fees(new, old, above=""):
    table = f"{above}\n\n| | 2024 | 2023 |\n|---|---|---|\n| Fees | {new} | {old} |\n"
    question = "What was the change in fees from 2023 to 2024?"
    return find_sum(question, [("a.md", read_bytes(table.encode(), "a.md"))])


@pytest.mark.parametrize(
    ("cells", "value"),
    [
        (("₹120", "₹100", "(In crores)"), "₹20 crore"),
        (("$1.5 trillion", "$1.2 trillion"), "$0.3 trillion"),
        (("45 bps", "30 bps"), "15 basis points"),
    ],
)
def test_the_result_keeps_the_scale_of_its_cells(cells, value):
    assert change_in_fees(*cells).value == value


@pytest.mark.parametrize("cells", [("€120", "$100"), ("2 kg", "900 g"), ("1.200", "950")])
def test_it_is_not_sure_of_cells_that_are_not_alike(cells):
    assert "differ in scale" in change_in_fees(*cells).doubt


def test_a_long_table_is_not_averaged_from_its_first_rows():
    def average(years):
        rows = "".join(f"{year},{year % 50}\n" for year in years)
        table = read_bytes(f"Year,Rainfall\n{rows}".encode(), "a.csv")
        return find_sum("What is the average rainfall?", [("a.csv", table)])

    assert average(range(2001, 2004)).value == "2"
    assert average(range(1780, 2024)) is None


def test_a_range_of_figures_is_no_span_of_years():
    accounts = [("a.md", read_bytes(ACCOUNTS.encode(), "a.md"))]

    assert find_sum("What was the average of mooring fees of 3000-5000?", accounts) is None
