import pytest
from support.server import Server, error
from support.sessions import write_folder

from notebound import ScriptedModel, UsageError, call, research
from notebound.base.config.settings import Settings

RENEWAL = "The Tenant may renew the lease once by giving written notice to the Landlord."
REPAIRS = "The Landlord shall repair the roof within ten days."
RUMOUR = "the boiler was replaced last winter"
GERMAN = "Der Mieter darf die Wohnung nicht an Dritte vermieten."
LEASE = f"{RENEWAL}\n\n{REPAIRS}\n\nIt is not true that {RUMOUR}.\n\n{GERMAN}\n"


@pytest.fixture
def answer(tmp_path):
    folder = write_folder(tmp_path / "docs", {"lease.txt": LEASE})
    notes = [
        call("add_note", text="", source="lease.txt", quote=q) for q in (RENEWAL, REPAIRS, RUMOUR, GERMAN)
    ]
    return lambda text, **options: research(
        "Terms?", folder, model=ScriptedModel([notes, text, text]), **options
    )


@pytest.mark.slow
def test_the_small_model_marks_what_the_quotes_do_not_support_and_removes_nothing(small_models, answer):
    right = [
        "The tenant can extend the lease one time [n1].",
        "The landlord has ten days to fix the roof [n2].",
    ]
    wrong = [
        "The tenant cannot renew the lease [n1].",
        "The landlord gives the tenant written notice of a renewal [n1].",
        "The tenant is obliged to extend the lease [n1].",
        "Pets are allowed in the flat [n2].",
        "The boiler was replaced last winter [n3].",
    ]

    given = answer(
        "\n".join([*right, *wrong, "Die Wohnung darf von dem Mieter nicht vermietet werden [n4]."])
    )

    assert [item.claim for item in given.unverified] == wrong
    assert all(claim.partition(" [")[0] in given.text for claim in wrong) and not given.sure
    assert given.checks[-1].startswith("support, by ") and "could not judge 1 of 8" in given.checks[-1]
    assert answer(wrong[0], meaning="off").unverified == []


def test_without_a_model_the_exact_checks_run_and_the_answer_says_what_was_not_checked(answer):
    given = answer("The Landlord may repair it [n2]. It must renew [n1]. The tenant has to repair it [n2].")

    doubted = ["Landlord may repair", "It must renew", "tenant has to repair"]
    assert [item.text for item in given.unverified] == doubted
    assert "It was not checked that a quote supports a claim." in given.text


@pytest.mark.slow
def test_a_hosted_judge_takes_the_small_models_place_and_its_use_is_counted(answer):
    with Server(["1: yes\n2: no"]) as server:
        Settings().set("models", {"judge": {"model": "m", "base_url": server.url}})
        given = answer("The lease can be extended [n1]. Pets are allowed here [n2].", judge="judge")

    (request,) = server.requests
    assert RENEWAL in request.last and "Pets are allowed here." in request.last and not request.tools
    assert [item.text for item in given.unverified] == ["Pets are allowed here."]
    assert given.checks[-1] == "support, by judge" and given.usage.input_tokens > request.tokens


def test_where_the_judge_fails_the_answer_stands_and_says_so(answer):
    with Server(lambda request: error(400, "Away.")) as server:
        Settings().set("models", {"judge": {"model": "m", "base_url": server.url}})
        given = answer("Pets are allowed here [n2].", judge="judge")

    assert given.status == "answered" and "could not judge 1 of 1 claims" in given.text
    with pytest.raises(UsageError, match="cannot judge"):
        answer("Yes [n1].", judge="builtin")
