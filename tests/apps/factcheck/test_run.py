"""Without the small models, figures are held to table rows, and sentences to their very words."""

import json

import pytest
from support.server import Server, error
from support.sessions import write_folder

from notebound import NoteboundError, UsageError, fact_check
from notebound.base.config.settings import Settings

ACCOUNTS = """# {name} annual report 2024

(in millions of dollars)

| | 2024 | 2023 |
|---|---|---|
| Revenue | {revenue} | 5,600 |
| Operating profit | 840 | 910 |
| Operating margin | 13.3% | 14.0% |

{name} runs {ships} ferries from its home port.
"""
LEASE = """# Lease agreement

This Lease Agreement is made between Quay Estates Ltd (the "Landlord") and Birch Bakery Ltd (the "Tenant").

The Tenant shall pay a monthly rent of $450. The Landlord shall repair the roof within ten days.

The Tenant may renew the lease once by written notice to the Landlord.

The Tenant shall not keep animals in the shop. The Landlord may enter on two days' notice to the Tenant.
"""
DOCUMENTS = {
    "Seaway 2024.md": ACCOUNTS.format(name="Seaway", revenue="6,300", ships="twelve"),
    "Nordlink 2024.md": ACCOUNTS.format(name="Nordlink", revenue="7,100", ships="nine"),
    "lease.md": LEASE,
}


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "docs", DOCUMENTS)


@pytest.fixture
def check(tmp_path, folder):
    def checked(text, **options):
        (tmp_path / "draft.md").write_text(text, "utf-8")
        return fact_check(tmp_path / "draft.md", folder, **options)

    return checked


def verdicts(checked):
    return [claim.verdict for claim in checked]


def test_each_sentence_gets_a_verdict_a_reason_and_its_place(check):
    checked = check(
        "# Seaway in 2024\n\nWe would buy the shares. Revenue was $6.3 billion. "
        "The operating margin was 14.0%.\n\n"
        "- Revenue rose by $700 million.\n- Operating profit rose to $840 million.\n"
        "- Its chairman owns a vineyard.\n"
    )

    assert verdicts(checked) == [
        "no_claim",
        "supported",
        "contradicted",
        "supported",
        "contradicted",
        "not_found",
    ]
    assert checked[2].reason == "The draft says 14.0%; the source says 13.3% (2024)."
    assert (checked[2].citations[0].source, checked[2].citations[0].line) == ("Seaway 2024.md", 9)
    assert "6,300 - 5,600 = 700" in checked[3].reason
    assert all(checked.document.text[claim.start : claim.end] == claim.text for claim in checked)


def test_the_heading_says_whose_figures_are_meant_and_that_year_is_the_one_before_named(check):
    checked = check(
        "## Nordlink\n\nRevenue was $6.3 billion in 2024.\n\n"
        "## Seaway\n\nIn 2023, revenue was $5.6 billion. Operating profit was $910 million that year. "
        "The operating margin was 13.3% that year."
    )

    assert verdicts(checked) == ["contradicted", "supported", "supported", "contradicted"]


def test_a_rise_or_a_fall_with_no_figure_is_read_from_the_row(check):
    checked = check("# Seaway\n\nRevenue grew in 2024. Operating profit rose in 2024.")

    assert verdicts(checked) == ["supported", "contradicted"]
    assert checked[1].reason == "In the source it fell, from 910 to 840."


def test_each_cell_of_a_row_is_checked_in_the_tables_scale(check):
    checked = check(
        "# Seaway\n\n| $ billions | 2024 | 2023 |\n|---|---|---|\n"
        "| Revenue | 6.3 | 5.6 |\n| Operating profit | 0.84 | 0.99 |\n"
    )

    assert verdicts(checked) == ["supported", "contradicted"]
    assert "$0.99 billion" in checked[1].reason and "$910 million" in checked[1].reason


@pytest.mark.parametrize(
    "cited",
    [
        " (lease.md).",
        ".[^1]\n\n[^1]: lease.md, p. 1",
        " [1].\n\n# References\n\n1. lease.md",
        " ([here](docs/lease.md)).",
    ],
)
def test_the_source_that_is_cited_must_be_the_one_that_says_it(check, cited):
    right = check(f"The Landlord shall repair the roof within ten days{cited}")
    wrong = check(f"Seaway runs twelve ferries from its home port{cited}")

    assert (right[0].verdict, wrong[0].verdict) == ("supported", "not_found")
    assert "It cites lease.md" in wrong[0].reason and "Seaway 2024.md does" in wrong[0].reason
    assert set(verdicts(right)[1:]) <= {"no_claim"}


def test_a_denial_a_segments_figure_and_struck_words_are_not_called_supported(check, folder):
    segment = "\n## Baltic Segment\n\n| $ millions | 2024 |\n|---|---|\n| Revenue | 2,200 |\n"
    struck = "\n| $ millions | 2024 |\n|---|---|\n| Dividends | ~~30~~ 36 |\n"
    write_folder(folder, {"Seaway 2024.md": DOCUMENTS["Seaway 2024.md"] + struck + segment})

    checked = check(
        "# Seaway\n\nRevenue did not reach $6.3 billion. Revenue was $2.2 billion. "
        "Dividends were $30 million. Baltic revenue was $2.2 billion."
    )

    assert [verdict == "supported" for verdict in verdicts(checked)] == [False, False, False, True]


def test_a_cited_source_that_the_folder_lacks_is_named(check):
    (claim,) = check("Seaway runs twelve ferries from its home port (Moe et al., 2019).")

    assert (
        claim.verdict == "unsure" and '"Moe et al., 2019", which is not among the documents' in claim.reason
    )


def test_neither_the_draft_nor_a_version_or_a_check_of_it_is_evidence(folder):
    text = "The chairman owns a vineyard. The ferries are painted green. The port has a famous lighthouse.\n"
    write_folder(folder, {"draft.md": text, "old.txt": text + "It is windy."})
    fact_check(folder / "draft.md", folder).save(folder / "checked.html")

    checked = fact_check(folder / "draft.md", folder)

    assert verdicts(checked) == ["not_found"] * 3
    assert {file.source for file in checked.skipped} == {"draft.md", "old.txt", "checked.html"}
    with pytest.raises(NoteboundError, match="no documents to check"):
        fact_check(folder / "draft.md", folder / "draft.md")


def test_with_no_model_other_words_get_no_verdict_and_the_result_says_why(check):
    checked = check("The landlord shall repair a roof in ten days.")

    assert verdicts(checked) == ["unsure"] and "notebound setup" in checked.caveats[0]


def test_a_judge_gives_the_opinions_and_is_asked_only_about_what_changed(check):
    def judge(request):
        cases = map(json.loads, request.last.splitlines())
        return "\n".join(f"{c['number']}: {'opposite' if 'animals' in c['claim'] else 'yes'}" for c in cases)

    first = "The tenant can renew the lease once."
    with Server(judge) as server:
        Settings().set("models", {"judge": {"model": "m", "base_url": server.url}})
        assert verdicts(check(first, judge="judge")) == ["supported"]
        asked = len(server.requests)
        checked = check(f"{first} The tenant keeps animals in the shop.", judge="judge")

    assert verdicts(checked) == ["supported", "contradicted"] and checked.judge == "judge"
    assert server.requests[asked:] and not any(first in request.last for request in server.requests[asked:])


def test_a_judge_that_fails_is_an_error(check):
    with Server(lambda request: error(400, "Away.")) as server, pytest.raises(NoteboundError, match="Away"):
        Settings().set("models", {"judge": {"model": "m", "base_url": server.url}})
        check("The tenant can renew the lease once.", judge="judge")


def test_progress_and_each_claim_are_told_as_they_come(check):
    told, claims = [], []

    checked = check(
        "Hello there. Seaway is large.", progress=lambda *now: told.append(now), on_claim=claims.append
    )

    assert claims == list(checked) and told[-3:] == [("Checking", done, 2) for done in range(3)]


def test_the_command_prints_the_worst_first_and_fails_on_a_contradiction(cli, folder, tmp_path):
    draft = tmp_path / "memo.txt"
    draft.write_text("Seaway's chairman owns a vineyard. Seaway's revenue was $9 billion in 2024.\n")

    status, out, _ = cli("factcheck", draft, "--folder", folder, "--output", tmp_path / "checked.md")
    result = json.loads(cli("factcheck", draft, "--folder", folder, "--json")[1])

    assert status == 1 and out.startswith("Contradicted, line 1: Seaway's revenue")
    assert (
        "2 claims: 1 contradicted, 1 not found." in out
        and "## Contradicted" in (tmp_path / "checked.md").read_text()
    )
    assert [claim["verdict"] for claim in result["claims"]] == ["not_found", "contradicted"]
    assert cli("factcheck", draft, "--folder", folder, "--output", tmp_path / "a.pdf")[0] == 2


def test_a_draft_that_cannot_be_checked_is_refused_with_the_cause(check, folder):
    with pytest.raises(UsageError, match="empty"):
        check("")
    with pytest.raises(UsageError, match="in parts"):
        check("It is so. " * 5001)
    with pytest.raises(UsageError, match="is a folder"):
        fact_check(folder, folder)


@pytest.mark.slow
def test_with_the_small_models_other_words_parties_and_duties_are_judged(small_models, check):
    checked = check(
        "# The Birch Bakery lease\n\nBirch Bakery pays $450 a month in rent. The rent is $540 a month. "
        "Birch Bakery must repair the roof within ten days. Animals are allowed in the shop. "
        "The tenant must renew the lease. The shop has a cellar."
    )

    assert verdicts(checked) == ["supported", *["contradicted"] * 4, "not_found"]
    assert checked[1].reason == "The draft says $540; the source says $450."


@pytest.mark.slow
def test_a_figure_that_is_worked_out_or_loosely_put_is_not_accused(small_models, check, folder):
    texts = "Rejection occurred in 11 of 51 controls.\n", "Staff may borrow 240 hours of sick leave.\n"
    write_folder(folder, dict(zip(("trial.md", "notes.md"), texts, strict=True)))

    checked = check(
        "Rejection occurred in about 22% of controls. Rejection occurred in over 5 controls. "
        "Staff may borrow six weeks of sick leave."
    )

    assert checked[0].verdict == "supported" and "contradicted" not in verdicts(checked)


@pytest.mark.slow
def test_a_neighbours_figure_the_other_party_or_an_invented_count_does_not_pass(small_models, check, folder):
    results = (
        "Cash returned to owners came to $7.7 million, made up of dividends of $6.7 million and share "
        "repurchases of $1.0 million.\n\nIn the year:\n\n- Freight revenue increased 10%.\n"
        "- Catering revenue increased 16%.\n\nCaptains' contracts need to be renewed every few years.\n"
    )
    write_folder(folder, {"results.md": results})

    checked = check(
        "Dividends were $6.7 million. Share repurchases were $6.7 million. Freight revenue grew by 16%. "
        "About nine in ten captains' contracts are renewed.\n\n"
        "# The lease\n\nThe roof is for the tenant to repair."
    )

    assert [verdict == "supported" for verdict in verdicts(checked)] == [True, *[False] * 4]
    assert checked[2].reason == "The draft says 16%; the source says 10%."


@pytest.mark.slow
def test_a_remark_is_left_alone_and_a_rule_that_no_source_gives_is_not(small_models, check):
    checked = check(
        "So much for the numbers. The lease is a pleasure to read. "
        "Crew should hand their receipts to the purser. We pay no duty on fuel."
    )

    assert [verdict == "no_claim" for verdict in verdicts(checked)] == [True, True, False, False]
