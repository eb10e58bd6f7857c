"""The exact checks on whole answers, in the style of a report on annual accounts."""

import pytest
from support.sessions import write_folder

from notebound import Agent, ScriptedModel, ToolFailure, call, research, tool

ACCOUNTS = """# Quayside Group: fiscal 2023 results

The tenant may terminate on thirty days' notice.

The board approved the dividend.

Sales increased 4.5% compared to an increase of 9.1% in fiscal 2022.

The tax rates for 2023 and 2022 were 21.0% and 24.5%, respectively.

Profit growth reflects a 42-percentage-point impact of fuel costs.

In the fourth quarter, the group bought back $31 million of its shares.

## Summary

| | 2023 | 2022 | Change |
|---|---|---|---|
| Turnover | $ 86,392 | $ 79,474 | 9% |

## Growth

Dollars in millions

| | Organic sales | Currency | Total sales change |
|---|---|---|---|
| Ferries | 1.0% | (4.2)% | (3.1)% |
| Total group | 1.2 | (4.4) | (3.2) |

## Margins

| | Operating margin |
|---|---|
| As reported | 19.1% |

## Accounts

(in millions)

| | Three months ended January 27, 2024 | Year ended January 27, 2024 | Year ended January 28, 2023 |
|---|---|---|---|
| Turnover | $ 21,004 | $ 86,392 | $ 79,474 |
"""
QUOTES = [
    "The tenant may terminate on thirty days' notice.",
    "The board approved the dividend.",
    "Sales increased 4.5% compared to an increase of 9.1% in fiscal 2022.",
    "The tax rates for 2023 and 2022 were 21.0% and 24.5%, respectively.",
    "Profit growth reflects a 42-percentage-point impact of fuel costs.",
    "In the fourth quarter, the group bought back $31 million of its shares.",
    "| Turnover | $ 86,392 | $ 79,474 | 9% |",
    "| Total group | 1.2 | (4.4) | (3.2) |",
    "| As reported | 19.1% |",
    "| Turnover | $ 21,004 | $ 86,392 | $ 79,474 |",
]
NOTES = [call("add_note", text="", source="results.md", quote=quote) for quote in QUOTES]


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "docs", {"results.md": ACCOUNTS})


@pytest.fixture
def answer(folder):
    def given(*lines, **options):
        text = "\n\n".join(lines)
        return research("How did it go?", folder, model=ScriptedModel([NOTES, *[text] * 3]), **options)

    return given


def marked(given):
    return list(dict.fromkeys(item.claim for item in given.unverified))


def test_sound_sentences_about_figures_are_not_marked(answer):
    given = answer(
        "Organic sales rose 1.2% [n8].",
        "Organic sales rose 1.2% while total sales fell 3.2% [n8].",
        "Turnover was $86.4 billion in 2023 [n7].",
        "Turnover was $86.4 billion in fiscal 2023 [n10].",
        "Fuel costs had an impact of 42 percentage points [n5].",
        "The operating margin was 19.1%, not 22% [n9].",
        "The figure of 25% is wrong: the tax rate was 21.0% in 2023 [n4].",
        "Sales grew 9.1% in fiscal 2022 [n3].",
    )

    assert given.unverified == []


def test_a_figure_from_another_column_period_or_measure_is_marked(answer):
    wrong = [
        "Total group organic sales fell 3.2% [n8].",
        "The adjusted operating margin was 19.1% [n9].",
        "The board unanimously approved the dividend [n2].",
        "Sales grew 9.1% in fiscal 2023 [n3].",
        "Sales grew 4.5% in fiscal 2022 [n3].",
        "The tax rate was 24.5% in 2023 [n4].",
        "It bought back $31 million of shares over the full year [n6].",
        "Turnover for the quarter was $86.4 billion [n10].",
        "Turnover was $79.5 billion in fiscal 2023 [n10].",
        "Turnover fell 9% [n7].",
    ]

    assert marked(answer(*wrong)) == wrong


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        (
            "Staff get 12 weeks of unpaid leave.",
            "The leave is not paid.",
            "Staff get 12 weeks of paid leave.",
        ),
        ("The licence is exclusive.", "It is an exclusive licence.", "The licence is non-exclusive."),
        ("The fee is $600 per month.", "The fee is $600 monthly.", "The fee is $600 a week."),
        ("Core EPS was $1.50.", "The group reported core EPS of $1.50.", "Reported EPS was $1.50."),
        ("From April 1 it runs for 6\n   months.", "It runs for half a year.", "It runs for one year."),
        ("It keeps access for 3\n   years.", "It keeps access for 36 months.", "It keeps access for 3 days."),
        ("It serves people aged 10-24.", "It serves 10-24 year olds.", "It serves 10-42 year olds."),
        (
            "Cash flow was $30 million and $38 million in 2018 and 2019.",
            "Cash flow was $38 million in 2019.",
            "Cash flow was $30 million in 2019.",
        ),
        (
            "Sales were $28 million and $55 million for the three and six months ended July 1, respectively.",
            "Sales were $28 million in the quarter.",
            "Sales were $55 million in the quarter.",
        ),
    ],
)
def test_a_word_or_a_period_that_changes_a_figures_meaning_is_marked(tmp_path, source, right, wrong):
    folder = write_folder(tmp_path / "docs", {"source.txt": source})
    note = call("add_note", text="", source="source.txt", quote=source)
    right, wrong = (f"{claim[:-1]} [n1]." for claim in (right, wrong))

    given = research("What does it say?", folder, model=ScriptedModel([note, *[f"{right} {wrong}"] * 3]))

    assert marked(given) == [wrong]


def test_the_percent_sign_of_a_first_row_holds_for_the_loose_rows_below(tmp_path):
    folder = write_folder(tmp_path / "docs", {"a.txt": "Europe 2% (2)% 3 % 1%\nAsia (3) 4 8 5\n"})
    note = call("add_note", text="", source="a.txt", quote="Asia (3) 4 8 5")
    model = ScriptedModel([note, *["Asia grew 5% [n1]. Asia grew 6% [n1]."] * 3])

    assert marked(research("How did Asia do?", folder, model=model)) == ["Asia grew 6% [n1]."]


def test_a_figure_from_another_section_of_its_table_is_marked(tmp_path):
    table = "| $ millions | 2023 |\n|---|---|\n| Ferries | |\n| Sales | 70 |\n| Hotels | |\n| Sales | 35 |\n"
    folder = write_folder(tmp_path / "docs", {"a.md": table})
    note = call("add_note", text="", source="a.md", quote="| Sales | 70 |")
    said = "Ferry sales were $70 million [n1]. Hotel sales were $70 million [n1]."

    given = research("What were sales?", folder, model=ScriptedModel([note, *[said] * 3]))

    assert [doubt.reason for doubt in given.unverified] == ['that figure stands under "Ferries"']


def test_only_a_sentence_about_what_the_sources_say_passes_for_a_gap(answer):
    gaps = ["I could not find the rent.", "The report does not give a breakdown by port."]
    facts = [
        "We pay no rent in August.",
        "The contract does not give the landlord any right of entry.",
        "The report does not mention parking, but pets are banned from the premises.",
    ]

    assert marked(answer(f"{QUOTES[1]} [n2]", *gaps, *facts)) == facts


def test_headings_and_fenced_text_are_checked(answer):
    given = answer(
        "## Turnover in 2023",
        "## The chairman resigned in disgrace",
        f"{QUOTES[1]} [n2] Turnover was $86.4 billion in 2023 [n7].",
        "```\nTurnover 2023: $86,392 million\nProfit 2023: $12,000 million\n```",
        "```python\nfor year in range(3):\n    print(rows[1])\n```",
    )

    assert marked(given) == ["## The chairman resigned in disgrace", "Profit 2023: $12,000 million"]
    assert "```\n [unverified]" in given.text


def test_a_conclusion_and_a_gap_are_shown_as_the_models_own_and_are_not_sure(answer):
    given = answer(
        "Turnover was $86.4 billion in 2023 [n7].",
        "This suggests a business with pricing power [conclusion].",
        "No figure for ports is available [gap].",
    )

    assert given.unverified == [] and not given.sure
    assert "pricing power (the model's own conclusion)." in given.text
    assert "available (a gap in the sources)." in given.text and "model's own judgement" in given.text


def test_a_conclusion_or_a_gap_cannot_pass_off_a_fact(answer):
    wrong = [
        "Turnover will probably reach $95 billion [conclusion].",
        "This suggests that Harbourline lost share [conclusion].",
        "The chairman resigned in disgrace [conclusion].",
        "The chairman resigned in disgrace [gap].",
    ]

    assert marked(answer("Turnover was $86.4 billion in 2023 [n7].", *wrong)) == wrong


def test_a_models_own_words_are_not_sure_until_they_are_judged(answer):
    reworded, settled = answer("Directors backed the payout [n2]."), answer(f"{QUOTES[1]} [n2]")

    assert reworded.unverified == [] and not reworded.sure and "notebound setup" in reworded.text
    assert settled.sure


@pytest.mark.slow
def test_with_the_small_model_a_denial_or_an_unrelated_quote_is_marked(small_models, answer):
    wrong = [
        "The contract does not give the tenant any right to terminate [n1].",
        "The tenant can therefore never terminate [n1] [conclusion].",
        "The roof was repaired in spring [n2].",
    ]

    assert marked(answer(*wrong)) == wrong
    assert answer("The dividend was approved by the board [n2].").sure


def test_a_follow_up_sees_the_marks_on_the_earlier_answer(folder):
    model = ScriptedModel([NOTES, *["The margin was 30% [n9]."] * 2, f"{QUOTES[1]} [n2]"])
    agent = Agent(folder, model=model)
    agent.run("What was the margin?")
    agent.run("And the dividend?")

    assert "The margin was 30% [n9]. [unverified: a figure" in str(model.contexts[-1].opening)


def test_not_found_after_nothing_but_failed_searches_is_an_error(folder):
    @tool
    def search_archive(query: str) -> str:
        """Searches the archive."""
        raise ToolFailure("The archive is away.")

    def ended(*calls):
        model = ScriptedModel([*calls, call("write_summary", text="Nothing on it.", found=False)])
        return research("Who owns the quay?", folder, model=model, tools=[search_archive])

    failing = call("search_archive", query="quay")
    failed = ended(failing)
    assert failed.status == "error" and "The archive is away." in failed.text
    assert ended(failing, call("search", query="zebra")).status == "not_found"
