"""Kept answers stay true."""

import os
import shutil

import pytest
from support.leases import HOW_MUCH, RAISED, RENT, amend
from support.sessions import write_folder

from notebound import Agent, NoteboundError, ScriptedModel, call, research
from notebound.apps.conversation.catalog import known_sessions


def answering(source, quote):
    return ScriptedModel([call("add_note", text="Rent.", source=source, quote=quote), f"{quote[:-1]} [n1]."])


@pytest.fixture
def kept(flat, notebook):
    notebook.add("Mine, before.")
    notebook.keep(research(HOW_MUCH, flat))
    notebook.add("Mine, after.")
    return notebook


def test_nothing_is_asked_while_the_documents_are_the_same(kept, flat):
    os.utime(flat / "lease.md")

    assert kept.refresh(ScriptedModel([])) == kept.refresh() == kept.outdated() == []
    assert len(known_sessions()) == 1


def test_a_document_on_another_subject_costs_no_request_and_changes_no_word(kept, flat):
    write_folder(flat, {"soup.md": "Leeks simmer for twenty minutes."})
    before = [(entry.body, entry.date, entry.kind) for entry in kept.entries()]

    assert kept.outdated() == kept.refresh(ScriptedModel([])) == kept.refresh() == []

    assert [(entry.body, entry.date, entry.kind) for entry in kept.entries()] == before
    assert len(known_sessions()) == 1


def test_a_changed_document_gives_the_old_answer_beside_the_new_until_that_is_kept(kept, flat):
    (flat / "lease.md").write_text("# Lease\n\nThe rent is $475 per month.\n")
    assert len(kept.outdated()) == 1

    (change,) = kept.refresh()
    assert (change.question, RENT in change.before, "$475" in change.now.value) == (HOW_MUCH, True, True)
    assert len(kept.refresh()) == 1
    kept.keep(change.now)

    _, old, new, _ = kept.entries()
    assert (old.superseded, old.quotes[0].words, new.value) == (True, RENT, change.now.value)
    assert kept.refresh() == kept.outdated() == []


def test_a_removed_source_counts_and_a_renamed_one_does_not(kept, flat):
    (flat / "lease.md").rename(flat / "lease-2024.md")
    assert kept.outdated() == kept.refresh() == []

    (flat / "lease-2024.md").unlink()
    assert kept.refresh()[0].now.status == "not_found"


@pytest.mark.parametrize("cache_lost", [False, True])
def test_a_new_document_that_bears_on_an_answer_counts_however_old_its_file(kept, flat, home, cache_lost):
    amend(flat)
    os.utime(flat / "amendment.md", (0, 0))
    if cache_lost:
        shutil.rmtree(home / "cache")

    assert RAISED in kept.outdated()[0].reasons[0]
    assert "amendment.md" in kept.refresh()[0].reasons[0]
    assert kept.refresh(answering("amendment.md", RAISED))[0].now.citations[0].quote == RAISED
    assert "no answer quotes it" in kept.refresh(answering("lease.md", RENT))[0].reasons[0]


def test_a_question_that_found_nothing_is_answered_when_its_document_comes(notebook, flat):
    notebook.keep(research("How much is the deposit?", flat))
    write_folder(flat, {"deposit.md": "The deposit is $900."})

    assert "$900" in notebook.refresh()[0].now.text


def test_an_excluded_document_stays_excluded_and_a_follow_up_keeps_its_sense(notebook, flat):
    write_folder(flat, {"shop.md": "# Shop\n\nThe shop opens at 9:00.\n\nThe shop closes at 17:00.\n"})
    agent = Agent(flat, exclude="amend*")
    agent.run("When does the shop open?")
    notebook.keep(agent.run("When does it close?"))
    write_folder(flat, {"amendment.md": "The shop closes at 16:00."})
    assert notebook.outdated() == []
    write_folder(flat, {"shop.md": "# Shop\n\nThe shop opens at 9:00.\n\nThe shop closes at 18:00.\n"})
    model = ScriptedModel([call("write_summary", text="No.", found=False)] * 2)

    notebook.refresh(model)

    assert "When does the shop open?" in str(model.contexts[-1])
    assert "does the shop open" not in notebook.path.read_text()


def test_a_failure_is_an_error_and_never_an_answer_that_stands(kept, flat):
    amend(flat)

    with pytest.raises(NoteboundError, match="could not be asked again"):
        kept.refresh(ScriptedModel([]))
    assert len(kept.outdated()) == 1


def test_the_command_shows_both_answers_and_verify_names_the_new_document(kept, flat, cli):
    assert cli("notebook", "--folder", flat, "--refresh")[:2] == (0, "No kept answer has changed.\n")
    (session,) = known_sessions()
    amend(flat)

    status, shown, _ = cli("notebook", "--folder", flat, "--refresh")

    assert status == 1 and all(words in shown for words in (RENT, RAISED, "Now:", "notebook --keep"))
    assert f'amendment.md may bear on the answer: "{RAISED}"' in cli("verify", session)[1]
