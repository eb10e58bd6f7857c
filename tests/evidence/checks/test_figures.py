import asyncio

import pytest
from support.sessions import events, write_folder

from notebound import ScriptedModel, call, research
from notebound.documents.readers import read_bytes, read_document
from notebound.documents.text.document import Document
from notebound.evidence.checks.claims import Claim, Grounds, Quoted
from notebound.evidence.checks.figures import Figures
from notebound.evidence.values import Citation

ACCOUNTS = """# Accounts

(In thousands of dollars, except per share data)

| | 2024 | 2023 |
|---|---|---|
| Freight income | 6,300 | 5,600 |
| Mooring fees | 1,250 | 1,400 |
| Net income (loss) | (320) | 410 |
| Earnings per share | 2.15 | 1.90 |
| Gross margin | 41.5% | 38.0% |

Berths

| Quay | Planned | Built |
|---|---|---|
| North | 24 | 17 |
"""
FREIGHT, FEES = "| Freight income | 6,300 | 5,600 |", "| Mooring fees | 1,250 | 1,400 |"


def doubted(words, document, *quotes, told="", calculated=()):
    cited = [Citation("a.md", quote, None, 1, id=f"n{at}") for at, quote in enumerate(quotes, 1)]
    for at, citation in enumerate(cited):
        place = document.place(document.text.index(citation.quote))
        cited[at] = Citation("a.md", citation.quote, None, place.line, "", place.headers, citation.id)
    quoted = tuple(Quoted(citation, lambda _: document) for citation in cited)
    claim = Claim(words, words, quoted, True, True, Grounds(words, quoted, told, tuple(calculated)))
    return [doubt.text for doubt in asyncio.run(Figures().doubts([claim]))]


@pytest.fixture(scope="module")
def accounts(tmp_path_factory):
    return read_document(write_folder(tmp_path_factory.mktemp("docs"), {"a.md": ACCOUNTS}) / "a.md")


@pytest.mark.parametrize(
    ("claim", "quote", "wrong"),
    [
        ("It cost 1500.", "a price of 1,500.00", []),
        ("It cost 1,500.5", "Preis 1.500,50 €", []),
        ("It has 3 hives", "Three hives", []),
        ("It rose 5%.", "It rose 15%.", ["5%"]),
        ("It rose 20.5%.", "It rose by 20.5 tonnes.", ["20.5%"]),
        ("It costs 35,000", "It costs 35", ["35,000"]),
        ("It holds 3", "It holds 3,000", ["3"]),
        ("It holds 3.000", "It holds 3,000", []),
        ("It holds 3,000", "Il contient 3\u202f000 litres", []),
        ("A share of 0.5", "A share of 0.500", []),
        ("A share of 500", "A share of 0.500", ["500"]),
        ("It cost USD900", "It cost $90", ["USD900"]),
        ("It cost €40", "It cost $40", ["€40"]),
        ("It cost $2.5bn", "It cost $2,480 million", []),
        ("It cost $2.5 million", "It cost $2.5 billion", ["$2.5 million"]),
        ("It cost $5 million", "It cost between $5 and $7 million", []),
        ("It cost 3 million", "耗资300万", []),
        ("It holds about 300", "It holds 290", []),
        ("It holds 300", "It holds 290", ["300"]),
        ("It holds more than 250", "It holds 290", []),
        ("It holds more than 300", "It holds 290", ["300"]),
        ("It takes two years", "It takes twenty-four (24) months", []),
        ("It takes three months", "It takes 90 days", []),
        ("It takes two years", "It takes 18 months", ["two years"]),
        ("It takes one month", "It takes six weeks", ["one month"]),
        ("It cost half a million dollars", "It cost $500,000", []),
        ("It takes thirty weeks", "It takes 30 days", ["thirty weeks"]),
        ("Rates rose 0.25 percentage points", "Rates rose 25 basis points", []),
        ("It was 4 degrees", "It was -4 degrees", ["4"]),
        ("It was 4 degrees below zero", "It was -4 degrees", []),
        ("Berths 10 and 12 shut", "Berths 10-12 shut", []),
        ("In PostgreSQL 15, on Python 3.11.2, the 10-K and CO2 are fine", "All is fine", []),
        ("It gave Acme 300 shares", "It granted 200 shares to Acme", ["300"]),
        ("See Section 12", "Section 14 applies", ["12"]),
        ("It ended on February 2, 2019", "It ended on 2 February 2019", []),
        ("It ended on February 3, 2019", "It ended on 2019-02-02", ["February 3, 2019"]),
        ("It ended on 2 March 2019", "Es endete am 2. März 2019", []),
        ("It is due on 1 June", "It is due on the first of July", ["1 June"]),
        ("It is due on 21 March 2020", "It is due on the twenty-first day of March, 2020", []),
        ("It is due on 1 March 2020", "It is due on the twenty-first day of March, 2020", ["1 March 2020"]),
        ("It is due on 30 June", "It is due on the Thirtieth of June", []),
        ("It is due on 15 June", "It is due on the fifteenth of June", []),
        ("It covers 1999 and 2000", "It covers 1999/00", []),
        ("In 2019 and 2021 it shut", "It shut in 2019", ["2021"]),
    ],
)
def test_figures_are_compared_as_quantities(claim, quote, wrong):
    assert doubted(claim, Document(quote), quote) == wrong


@pytest.mark.parametrize(
    ("text", "quote", "right", "wrong"),
    [
        ("The fine was $5 million.", "The fine was $5", "$5 million", "$5"),
        ("It was –4 degrees at night.", "4 degrees at night", "-4", "4"),
        ("Fees came to €40 a day.", "40 a day", "€40", "$40"),
    ],
)
def test_a_quote_that_cuts_a_figure_short_is_held_to_all_of_it(text, quote, right, wrong):
    assert doubted(f"It was {right}", Document(text), quote) == []
    assert doubted(f"It was {wrong}", Document(text), quote) == [wrong]


def test_a_year_that_the_quote_lacks_may_stand_elsewhere_but_may_not_replace_the_quotes_own():
    document = Document("Report for 2021.\n\nThe quay shut. The dock shut in 2019.")

    assert doubted("The quay shut in 2021", document, "The quay shut.") == []
    assert doubted("The dock shut in 2021", document, "The dock shut in 2019.") == ["2021"]


@pytest.mark.parametrize(
    ("claim", "row", "right"),
    [
        ("Freight income was $6.3 million in 2024", "Freight", True),
        ("Freight income was 6,300 (in thousands)", "Freight", True),
        ("In 2024 freight income was $6.3 million, up from $5.6 million", "Freight", True),
        ("It was $5.6 million and $6.3 million in 2023 and 2024, respectively", "Freight", True),
        ("Freight income rose 12.5% in 2024, by $700 thousand", "Freight", True),
        ("Freight income rose by $700 thousand (6,300 - 5,600) in 2024", "Freight", True),
        ("Freight income was $6,300 million in 2024", "Freight", False),
        ("Freight income was $6,300 in 2024", "Freight", False),
        ("Freight income was €6.3 million in 2024", "Freight", False),
        ("Freight income was $5.6 million in 2024", "Freight", False),
        ("It went from $6.3 million in 2023 to $5.6 million in 2024", "Freight", False),
        ("Freight income fell 12.5% in 2024", "Freight", False),
        ("Freight income fell to $6.3 million", "Freight", False),
        ("Freight income rose 12.5% in 2023", "Freight", False),
        ("Freight income rose 11% in 2024", "Freight", False),
        ("Mooring fees were $6.3 million in 2024", "Freight", False),
        ("The net loss was $320,000 in 2024", "Net", True),
        ("Net income was $320,000 in 2024", "Net", False),
        ("Earnings per share were $2.15 in 2024", "Earnings", True),
        ("Earnings per share were $2.15 thousand in 2024", "Earnings", False),
        ("Gross margin rose 3.5 percentage points to 41.5% in 2024", "Gross", True),
        ("17 berths were built on the north quay", "North", True),
        ("24 berths were built on the north quay", "North", False),
    ],
)
def test_a_cell_is_read_with_its_row_its_column_and_its_tables_unit(accounts, claim, row, right):
    quote = next(line for line in ACCOUNTS.splitlines() if line.startswith(f"| {row}"))

    assert (doubted(claim, accounts, quote) == []) == right


@pytest.mark.parametrize(
    ("claim", "calculated", "right"),
    [
        ("Together they came to $7.55 million in 2024", ["6,300 + 1,250"], True),
        ("Together they came to $7.55 million in 2024", ["(6300 + 1250) / 1000"], True),
        ("Together they came to $7.55 million in 2024", ["6.3 + 1.25"], True),
        ("Fees were 16.6% of the two in 2024", ["6,300 + 1,250", "1250 / 7550 * 100"], True),
        ("Fees were 19.8% of freight income in 2024", ["1250 / 6300"], True),
        ("Freight income averaged $5,950 thousand in 2023 and 2024", ["(6300 + 5600) / 2"], True),
        ("Together they came to $7.55 million in 2024", [], False),
        ("Together they came to $7.55 billion in 2024", ["6300 + 1250"], False),
        ("Together they came to 7,550% in 2024", ["6300 + 1250"], False),
        ("Together they came to $7 million in 2024", ["5600 + 1400"], False),
        ("Together they came to $7.6 million in 2024", ["6300 + 1300"], False),
        ("Together they came to 9,999", ["9999"], False),
        ("Together they came to 700", ["7 * 100"], False),
    ],
)
def test_a_calculation_counts_only_if_its_numbers_are_quoted(accounts, claim, calculated, right):
    assert (doubted(claim, accounts, FREIGHT, FEES, calculated=calculated) == []) == right


def test_a_calculation_may_use_a_figure_from_the_question():
    rent = "The rent is $450 a month."
    asked = {"told": "What do 14 months cost?", "calculated": ["450 * 14"]}

    assert doubted("14 months cost $6,300", Document(rent), rent, **asked) == []


@pytest.mark.parametrize(
    ("claim", "expression", "right"),
    [
        ("Freight income grew 12.5% a year", "((6300 / 5600) ** (1 / (2024 - 2023)) - 1) * 100", True),
        ("The margin averaged 39.75%", "(41.5 + 38.0) / (2024 - 2023 + 1)", True),
        ("The margin averaged 15.9%", "(41.5 + 38.0) / (2024 - 2020 + 1)", False),
        ("That leaves $6,297.976 thousand", "6300 - 2024", False),
    ],
)
def test_a_calculation_may_count_the_years_of_its_figures(accounts, claim, expression, right):
    rows = FREIGHT, "| Gross margin | 41.5% | 38.0% |"

    assert (doubted(claim, accounts, *rows, calculated=[expression]) == []) == right


def test_the_answers_sources_show_the_sum_and_its_value_is_only_ever_quoted_or_calculated(tmp_path, out):
    folder = write_folder(tmp_path / "docs", {"a.md": ACCOUNTS})
    notes = [call("add_note", text="", source="a.md", quote=row) for row in (FREIGHT, FEES)]

    def answer(value):
        submit = call("write_summary", text="Together they were $7.55 million in 2024 [n1][n2].", value=value)
        model = ScriptedModel([[*notes, call("calculate", expression="6,300 + 1,250")], submit])
        return research("How much?", folder, out, model)

    assert [answer(value).value for value in ("7,550", "6,300", "9,000")] == ["7,550", "6,300", None]
    assert events(out, "tool_ok")[2]["text"] == "7,550"
    assert answer("").sure and "\nCalculated: 6,300 + 1,250 = 7,550 [n1] [n2]\n" in answer("").text


def test_a_table_in_an_answer_is_checked_by_its_own_headers_and_keeps_short_citations(tmp_path, out):
    folder = write_folder(tmp_path / "docs", {"a.md": ACCOUNTS})
    notes = [call("add_note", text="", source="a.md", quote=row) for row in (FREIGHT, FEES)]
    head = "| In thousands | 2023 | 2024 |\n|---|---|---|\n| Freight income | 5,600 | 6,300 [n1] |\n"
    table = f"{head}| Mooring fees | 1,250 | 1,400 [n2] |"

    answer = research("How much?", folder, out, ScriptedModel([notes, table, table]))

    assert answer.text.startswith(f"{head}| Mooring fees | 1,250 | 1,400 [n2] [unverified] |\n\nSources:")
    assert "1,250: the source gives that figure for 2024" in answer.text


def test_a_table_in_an_answer_may_open_with_an_empty_corner_and_no_space(tmp_path, out):
    folder = write_folder(tmp_path / "docs", {"a.md": ACCOUNTS})
    note = call("add_note", text="", source="a.md", quote=FREIGHT)
    table = "||2024|2023|\n|---|---|---|\n|Freight income|$6.3 million|$9.9 million [n1]|"

    answer = research("How much?", folder, out, ScriptedModel([note, table, table]))

    assert [doubt.text for doubt in answer.unverified] == ["$9.9 million"]


STACKED = """| | 2024 | | 2023 | |
|---|---|---|---|---|
| | Tonnes | Ships | Tonnes | Ships |
| Grain | 900 | 14 | 700 | 11 |
| | 1,300 | 20 | 800 | 12 |
"""


@pytest.mark.parametrize(
    ("claim", "right"),
    [("11 ships came in 2023", True), ("11 ships came in 2024", False), ("700 ships came in 2023", False)],
)
def test_headers_that_are_stacked_in_several_rows_all_count(claim, right):
    document = read_bytes(STACKED.encode(), "a.md")

    assert (doubted(claim, document, "| Grain | 900 | 14 | 700 | 11 |") == []) == right


@pytest.mark.parametrize(
    ("prose", "claim", "right"),
    [
        ("Grain brought in $757.3 million.", "Ore brought in $41.2 million", True),
        ("Grain brought in $757.3 million.", "Ore brought in $41,200 million", False),
        ("All is in thousands. A fine of $2.5 million was paid.", "Ore brought in $41.2 million", True),
        ("Nothing more is known.", "Ore brought in $41.2 million", False),
    ],
)
def test_a_table_with_no_unit_takes_one_only_from_the_text_beside_it(prose, claim, right):
    table = "| | 2024 |\n|---|---|\n| Grain | 757,338 |\n| Ore | 41,200 |\n| Cover | 2.5 |"

    assert (
        doubted(claim, read_bytes(f"{table}\n\n{prose}".encode(), "a.md"), "| Ore | 41,200 |") == []
    ) == right
