import json
import shlex
import sys
import threading
from pathlib import Path

import msgspec
import pytest
from support.scripts import note
from support.sessions import FACTS, events, journal, write_folder
from support.terminal import Rpc

import notebound
from notebound import Agent, ScriptedModel, call
from notebound.agent.parts import Parts
from notebound.base.config.settings import Settings
from notebound.context.window import ContextPolicy

CRANE = "How many tonnes does the harbour crane lift?"


def listed(cli):
    return [*map(json.loads, cli("sessions", "--json")[1].splitlines())]


def test_sessions_lists_the_latest_first_wherever_they_are_kept(cli, docs, out):
    assert cli("sessions") == (0, "", "There are no sessions yet.\n")
    damaged = Path(notebound.research("Who boards ships?", docs).session)
    (damaged / "journal.jsonl").write_text("nonsense\n")
    cli("run", CRANE, "--folder", docs)
    cli("run", "Survey\n\x1b[2J", "--folder", docs, "--output", out, "--max-steps", 1)
    assert [session["status"] for session in listed(cli)] == ["stopped", "answered", "damaged"]
    lines = cli("sessions")[1].splitlines()
    assert lines[0].startswith(str(out)) and lines[0].endswith("Survey \\x1b[2J")
    assert cli("sessions", "delete", lines[1].split()[0], damaged.name)[0] == 0
    assert ([session["id"] for session in listed(cli)], damaged.exists()) == ([str(out)], False)


def test_sessions_shows_which_answers_are_not_sure(cli, docs):
    cli("run", CRANE, "--folder", docs)
    doubting = notebound.ScriptedModel([note(), *["It lifts 99 tonnes [n1]."] * 3])
    notebound.research("What does it lift?", docs, model=doubting)
    assert {session["question"]: session["sure"] for session in listed(cli)} == {
        CRANE: True,
        "What does it lift?": False,
    }
    assert " not sure " in cli("sessions")[1].splitlines()[1]


def test_deleting_leaves_every_file_that_is_not_the_sessions(cli, docs, out, tmp_path):
    cli("run", CRANE, "--folder", docs, "--output", out)
    write_folder(out, {"mine.txt": "Keep this."})
    assert cli("sessions", "delete", out, "missing")[0] == cli("sessions", "delete")[0] == 2
    assert cli("sessions", "delete", out)[0] == 0
    assert [path.name for path in out.iterdir()] == ["mine.txt"]

    diary = write_folder(tmp_path / "diary", {"journal.jsonl": '{"day": 1}\n', "notes.md": "Mine."})
    assert cli("sessions", "delete", diary)[0] == 1
    assert sorted(path.name for path in diary.iterdir()) == ["journal.jsonl", "notes.md"]


def test_deleting_keeps_notes_that_the_user_had_in_the_folder(cli, docs, out):
    write_folder(out, {"notes.md": "Ring the harbour master.\n"})
    cli("run", CRANE, "--folder", docs, "--output", out)

    assert f"Kept {out / 'notes.md'}" in cli("sessions", "delete", out)[1]
    assert (out / "notes.md").read_text().startswith("Ring the harbour master.")


@pytest.mark.slow
def test_a_session_that_another_process_runs_is_followed_and_never_deleted(cli, docs, out):
    Settings().set("always_ask", True)
    with Rpc("--folder", docs, "--output", out) as rpc:
        rpc.send("prompt", text=CRANE)
        rpc.until("waiting")
        assert listed(cli)[0]["status"] == "running"
        status, _, err = cli("sessions", "delete", out)
        assert (status, "is running" in err) == (1, True)
        assert "Another run" in cli("run", "--continue")[2]

        threading.Timer(0.2, rpc.send, ["approve"]).start()
        followed = []
        for record in notebound.follow(out):
            followed.append(record)
            if record.event == "asked" and record.data.request_id == "r2":
                rpc.process.kill()
    assert json.loads(msgspec.json.encode(followed)) == journal(out)
    assert listed(cli)[0]["status"] == "waiting"


def test_replay_shows_the_run_again_with_each_folds_summary(cli, docs, out):
    _, answer, work = cli(
        "run", "Survey", "--folder", docs, "--output", out, "--model", "mock", "--token-limit", 2000
    )
    before = journal(out)
    status, shown, _ = cli("replay")
    summaries = [line for fold in events(out, "compacted") for line in fold["summary"].splitlines()]
    assert (status, shown.splitlines()[0]) == (0, "> Survey")
    assert summaries and all(line in shown for line in [answer, *work.splitlines(), *summaries])
    assert (
        [*map(json.loads, cli("replay", out, "--json", "--follow")[1].splitlines())] == before == journal(out)
    )


def test_context_is_what_the_model_saw_at_every_step(cli, docs, out):
    def edit(context):
        (out / "notes.md").write_text("Mind the tides.\n")
        agent.send("Be brief.")
        return call("add_note", text=FACTS[0], source="file_1.txt", quote=FACTS[0])

    reads = [call("read_file", path=f"file_{number}.txt") for number in range(1, 7)]
    model = ScriptedModel([*reads[:2], edit, *reads[2:], "See [n1].", reads[0], "Again [n1]."])
    agent = Agent(docs, output=out, model=model, token_limit=4000)
    agent.run(CRANE)
    agent.run("Are you sure?")
    assert events(out, "compacted") and events(out, "notes_edited")
    for step, context in enumerate(model.contexts, 1):
        status, shown, err = cli("context", out, "--step", step)
        assert (status, shown, err.count("\n")) == (0, f"{context}\n", 1)
    assert json.loads(cli("context", out, "--json")[1]) == json.loads(msgspec.json.encode(model.contexts[-1]))
    assert cli("context", out, "--step", 0)[0] == cli("context", out, "--step", 99)[0] == 2


def test_context_says_so_when_it_cannot_build_the_same_again(cli, out):
    Agent(output=out, model=ScriptedModel(["Hello."]), parts=Parts(context=ContextPolicy(count=len))).run(
        "Hi"
    )
    assert "not exactly what was sent" in cli("context", out)[2]


def test_edited_notes_reach_the_next_step(cli, docs, out, monkeypatch):
    cli("run", CRANE, "--folder", docs, "--output", out)
    script = "import sys; open(sys.argv[1], 'a').write('Mind the tides.')"
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", script]))
    assert cli("notes", "--edit")[0] == 0
    assert cli("notes")[1].endswith("]\nMind the tides.\n")
    cli("run", "--continue", "When did dredging finish?")
    assert "Mind the tides." in cli("context")[1]
    monkeypatch.setenv("VISUAL", "no-such-editor")
    assert cli("notes", "--edit")[0] == 2
