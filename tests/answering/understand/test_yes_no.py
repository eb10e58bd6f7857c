import pytest
from support.sessions import write_folder

from notebound import research
from notebound.answering.understand.yes_no import as_statement


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Is it true that sales fell?", "Sales fell."),
        ("Sales fell in 2023, correct?", "Sales fell in 2023."),
        ("Does the tenant pay for water?", "The tenant pay for water."),
        ("Is the security deposit refundable?", "The security deposit is refundable."),
        ("Can I sublet my flat?", "You can sublet your flat."),
        ("Must the general manager sign leases?", "The general manager must sign leases."),
        ("Is there a late fee?", "There is a late fee."),
        ("Did sales rise or fall?", ""),
        ("Can you summarise it?", ""),
        ("What is the rent?", ""),
    ],
)
def test_a_question_becomes_the_statement_that_yes_would_make_true(question, said):
    assert as_statement(question, "The General Manager signs.") == said


@pytest.mark.slow
def test_a_clear_verdict_is_given_with_its_quote_and_any_other_is_not_sure(small_models, tmp_path):
    texts = {
        "results.md": "Sales rose 4% in 2023, helped by new routes. The operating margin was 13.3%.",
        "mill.md": "# Lease\n\nThe tenant may keep pets in the flat.",
        "barn.md": "# Lease\n\nThe tenant may not keep pets in the flat.",
    }
    folder = write_folder(tmp_path / "docs", texts)

    def first_line(question):
        answer = research(question, folder)
        return answer.text.splitlines()[0] if answer.sure else None

    assert first_line("Did sales rise in 2023?") == "Yes."
    assert first_line("Is it true that sales fell?").startswith("No.")
    assert (
        first_line("Is it true that the operating margin was 14%?")
        == "No. You said 14%; the source says 13.3%."
    )
    assert first_line("Is it true that sales rose in Spain?") is None
    assert first_line("Is it true that the tenant may keep pets?") is None


@pytest.mark.slow
def test_a_passage_on_something_else_gives_no_verdict(small_models, tmp_path):
    texts = {
        "port.md": "# Rules\n\nLivestock from abroad must have papers for entering the country. "
        "There is no evidence that cattle carry the blight.",
        "hall.md": "# Hall hire\n\nThe hirer must not light candles in the hall.",
    }
    folder = write_folder(tmp_path / "docs", texts)

    assert not research("Can I enter the country?", folder).sure
    assert research("Can the hirer light candles in the hall?", folder).text.startswith("No.")
    assert research("Must livestock have papers?", folder).text.startswith("Yes.")
