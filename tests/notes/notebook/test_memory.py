"""New work builds on old."""

import pytest
from support.leases import HOW_MUCH, PETS, RENT, leases
from support.sessions import events, results

from notebound import Notebook, ScriptedModel, call, research
from notebound.apps.conversation import catalog

GIVE_UP = call("write_summary", text="No.", found=False)
MINE = "The landlord will take less rent if asked."


@pytest.fixture
def flat(tmp_path):
    return leases(tmp_path / "flat")


def seen(flat, query="rent", **options):
    """The first request, and what `recall` then gives."""
    model = ScriptedModel([call("recall", query=query), GIVE_UP])
    research("What about the rent?", flat, model=model, fresh=True, **options)
    return str(model.contexts[0]), model.contexts[1].steps[0].results["c1"].text


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_new_session_finds_the_notebook_and_what_was_cited_until_that_session_is_deleted(
    flat, out, home, elsewhere
):
    Notebook(flat).add(MINE)
    earlier = research(HOW_MUCH, flat, out if elsewhere else None)

    assert all(MINE in text and RENT in text and HOW_MUCH not in text for text in seen(flat))
    assert RENT not in Notebook(flat).path.read_text()

    catalog.delete(catalog.chosen_session(earlier.session))
    assert not any(
        earlier.session.encode() in path.read_bytes() for path in home.glob("cache/derived/*/cited")
    )
    assert all(MINE in text and RENT not in text for text in seen(flat))


def test_no_memory_comes_from_other_folders_excluded_files_changed_words_or_with_none(flat, tmp_path):
    Notebook(flat).keep(research(HOW_MUCH, flat))
    assert RENT in seen(flat)[1]

    assert RENT not in "".join(seen(leases(tmp_path / "other")))
    assert RENT not in "".join(seen(flat, exclude="lease.md"))
    assert RENT not in "".join(seen(flat, notebook="none"))
    (flat / "lease.md").write_text("The rent is $475 per month.")
    assert "$450" not in "".join(seen(flat))


def test_a_long_task_is_shown_what_bears_on_one_of_its_subjects(flat):
    Notebook(flat).add(f"{MINE}\n\nThe soup needs salt.")
    model = ScriptedModel([GIVE_UP])

    research(
        "Report on the garden, repairs, insurance, the landlord, parking, noise and rent.", flat, model=model
    )

    assert MINE in str(model.contexts[0]) and "soup" not in str(model.contexts[0])


def test_a_session_without_a_notebook_is_not_remembered(flat):
    research(HOW_MUCH, flat, notebook="none")

    assert RENT not in "".join(seen(flat))


def test_the_persons_line_is_cited_as_theirs_and_a_forged_quote_is_no_evidence(flat, out):
    notebook = Notebook(flat)
    notebook.add(f"{MINE}\n\n> “The rent is $1 per month.” — `lease.md`, line 3")
    script = [
        call("add_note", text="Cheap.", source="notebook", quote="The rent is $1 per month."),
        call("add_note", text="Haggle.", source="notebook", quote="will take less rent"),
        call("add_note", text="Rent.", source="lease.md", quote=RENT),
        call("write_summary", text="The rent is $450 per month [n2]. The landlord may take less [n1]."),
    ]
    model = ScriptedModel(script)

    answer = research("What about the rent?", flat, out, model)

    assert "$1 " not in str(model.contexts[0])
    assert "no such line" in results(out)[0]["text"]
    assert (answer.status, answer.sure, len(answer.citations)) == ("answered", False, 1)
    assert "your own line in the notebook" in answer.text
    assert not events(out, "notes_edited")


def test_a_large_notebook_stays_within_the_notes_share_and_its_one_line_is_found(flat):
    notebook = Notebook(flat)
    notebook.add(
        "\n\n".join(f"The rent of unit {n} was discussed at length on day {n}." for n in range(3000))
    )
    notebook.add("Parties were held in both cities.")
    notebook.keep_passage("lease.md", PETS)
    model = ScriptedModel([call("recall", query="party city"), call("recall", query="pet"), GIVE_UP])

    research("What about the rent?", flat, model=model, token_limit=2000)

    first, last = model.contexts[0], model.contexts[-1]
    assert "discussed" in first.opening[1] and len(first.opening[1]) < 1000
    assert "both cities" in str(model.contexts[1]) and PETS in str(last)
