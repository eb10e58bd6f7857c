"""The top-level files, used in a copy of the checkout as someone who has cloned it would."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from support.sessions import FACTS, events, harbour, note_lines

from notebound import call

ROOT = Path(__file__).parents[2]
QUESTION = "What do the garden documents say?"
WRITTEN = "Answer written to output/answer.txt"


def python(checkout, *words, **environment):
    command = [sys.executable, *words]
    return subprocess.run(command, cwd=checkout, env=os.environ | environment, capture_output=True, text=True)


def script(checkout, code, **environment):
    """Runs code beside the top-level modules, and returns the lines that it printed."""
    program = f"import research_agent as agent, make_docs, notes, gate\nQUESTION = {QUESTION!r}\n"
    done = python(checkout, "-c", program + textwrap.dedent(code), **environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def read_so_far(session):
    return [result["read"][0] for result in events(session, "tool_ok") if result["tool"] == "read_note"]


@pytest.mark.parametrize("model", ["", "mock"])
def test_the_samples_are_surveyed_with_a_fold(checkout, model):
    code = "make_docs.main(); print(agent.run(QUESTION)); print(*make_docs.FACTS, sep='\\n')"
    outcome, *facts = script(checkout, code, HARNESS_MODEL=model)

    output = checkout / "output"
    assert outcome == WRITTEN
    assert len(note_lines(output)) == 7
    lines = (output / "answer.txt").read_text().splitlines()
    for number, fact in enumerate(facts, 1):
        assert any(fact in line and f"doc_{number}.txt" in line for line in lines)
    assert 0 < max(fold["tokens_after"] for fold in events(output, "compacted")) < 2000


@pytest.mark.parametrize("model", ["", "mock"])
@pytest.mark.slow
def test_after_six_steps_the_next_call_reads_the_four_remaining_documents(checkout, model):
    harbour(checkout / "workspace")
    question = "'What do the documents say?'"

    (stopped,) = script(checkout, f"print(agent.run({question}, max_steps=6))", HARNESS_MODEL=model)
    first = read_so_far(checkout / "output")
    (finished,) = script(checkout, f"print(agent.run({question}))", HARNESS_MODEL=model)

    assert stopped.startswith("STOPPED")
    assert finished == WRITTEN
    assert first == ["file_1.txt", "file_2.txt"]
    assert read_so_far(checkout / "output") == [f"file_{n}.txt" for n in range(1, 7)]
    assert all(fact in (checkout / "output" / "answer.txt").read_text() for fact in FACTS)


def test_clearing_gives_a_fresh_start_and_a_large_limit_folds_nothing(checkout):
    code = """
        make_docs.main()
        agent.run(QUESTION, max_steps=6)
        notes.clear_notes()
        agent.LOG_PATH.unlink()
        (gate.ROOT / "output" / "answer.txt").unlink()
        agent.TOKEN_LIMIT = 100000
        print(agent.run(QUESTION))
    """
    assert script(checkout, code) == [WRITTEN]
    assert len(read_so_far(checkout / "output")) == 6
    assert len(note_lines(checkout / "output")) == 7
    assert not events(checkout / "output", "compacted", "resumed", "notes_edited")


def test_run_says_when_nothing_is_found_and_when_something_is_wrong(checkout):
    code = """
        import os
        make_docs.main()
        print(agent.run("Who won the 1998 chess olympiad?"))
        os.environ["HARNESS_MODEL"] = "hosted"
        print(agent.run(QUESTION))
    """
    absent, wrong = script(checkout, code)

    assert absent.startswith("NOT FOUND")
    assert wrong.startswith("ERROR")
    assert "NOTEBOUND_MODEL" in wrong


def test_the_gate_allows_writing_in_output_alone(checkout):
    code = """
        for path in ["output/a.txt", "workspace/a.txt", "output/../gate.py", "output-2/a.txt"]:
            try:
                print(gate.check_write(path).name)
            except gate.Denied:
                print("denied")
    """
    assert script(checkout, code) == ["a.txt", "denied", "denied", "denied"]


def test_with_no_question_and_no_documents_the_script_writes_the_samples_and_surveys(checkout):
    done = python(checkout, "research_agent.py")

    assert done.returncode == 0
    assert "sample documents" in done.stderr
    assert "read_note" in done.stderr
    assert "doc_6.txt" in done.stdout
    assert done.stdout.splitlines()[-1] == WRITTEN
    assert not (checkout / ".venv").exists()


def test_the_script_takes_a_folder_and_names_the_command_that_continues(checkout, docs):
    words = ["research_agent.py", "--folder", "docs", "--max-steps", "4", "--token-limit", "3000"]

    done = python(checkout, *words)

    assert done.returncode == 1
    assert FACTS[0] in done.stdout
    assert " ".join(["python", *words]) in done.stdout
    assert events(checkout / "output", "configured")[0]["token_limit"] == 3000


ADD = 'def add(a: int, b: int) -> int:\n    """Add."""\n    return a + b\n\n\nTOOLS: list[object] = [add, '
SCRIPTED = '    import notebound as n\n    return n.ScriptedModel([n.call("add", a=40, b=2)])\n    choice ='


def test_editing_tools_and_model2_changes_the_menu_and_the_model(checkout):
    edit(checkout / "tools.py", "TOOLS: list[object] = [", ADD)
    edit(checkout / "model2.py", "    choice =", SCRIPTED)

    script(checkout, "agent.run(QUESTION, max_steps=1)")

    assert [(r["tool"], r["text"]) for r in events(checkout / "output", "tool_ok")] == [("add", "42")]


@pytest.mark.parametrize(
    ("name", "old", "new", "shows"),
    [
        ("gate.py", "write=[OUTPUT]", "write=[]", lambda outcome, _: "not allowed" in outcome),
        ("make_docs.py", "41 kilograms", "97 kilograms", lambda _, log: "97 kilograms" in log),
        (
            "research_agent.py",
            "TOKEN_LIMIT = 2000",
            "TOKEN_LIMIT = 50000",
            lambda _, log: "compacted" not in log,
        ),
        (
            "notes.py",
            "return _file.read()",
            "return _file.read() + 'Mind bees'",
            lambda _, log: "Mind bees" in log,
        ),
        (
            "notes.py",
            "    _file.append(",
            "    print('noting'); _file.append(",
            lambda said, _: "noting" in said,
        ),
        ("context_manager.py", "notebound.estimate_tokens(text)", "1", lambda _, log: "compacted" not in log),
        (
            "context_manager.py",
            "notebound.total_tokens(context, count)",
            "7",
            lambda _, log: '"estimate":7' in log,
        ),
        (
            "context_manager.py",
            "notebound.compact(state, frame, context)",
            "None",
            lambda o, _: "be folded" in o,
        ),
        (
            "context_manager.py",
            "    return notebound.build_",
            "    print('built'); return notebound.build_",
            lambda o, _: "built" in o,
        ),
    ],
)
def test_editing_a_top_level_file_changes_the_agent(checkout, name, old, new, shows):
    edit(checkout / name, old, new)

    printed = script(checkout, "make_docs.main(); print(agent.run(QUESTION))")

    log = checkout / "output" / "journal.jsonl"
    assert shows("\n".join(printed), log.read_text() if log.exists() else "")


@pytest.mark.slow
def test_with_only_python_the_script_installs_itself_once(checkout):
    (checkout / "src").unlink()
    shutil.copytree(ROOT / "src", checkout / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("constraints.txt", "README.md"):
        shutil.copy(ROOT / name, checkout)
    python(checkout, "-m", "venv", "--without-pip", "bare")
    command = [
        checkout / "bare" / "bin" / "python",
        "research_agent.py",
        "How much honey did the beehives give?",
    ]

    first, second = (subprocess.run(command, cwd=checkout, capture_output=True, text=True) for _ in range(2))

    assert "Installing" in first.stderr
    assert "Installing" not in second.stderr
    assert (first.returncode, second.returncode) == (0, 0)
    assert (
        "41 kilograms"
        in json.loads((checkout / "output" / "answer.json").read_text())["citations"][0]["quote"]
    )


OWN_LOOP = """
    import json
    from context_manager import build_context, total_tokens
    from model2 import ask_model
    from tools import TOOLS

    table = dict(TOOLS) | {"add_note": notes.add_note}

    def loop(steps):
        history = []
        for _ in range(steps):
            context, history, folded = build_context(QUESTION, notes.read_notes(), history, 1500)
            assert total_tokens(context) <= 1500
            reply = ask_model(context)
            print(reply.get("tool") or reply["text"], *["folded"] * folded, sep="\\n")
            if reply["action"] == "finish":
                break
            try:
                result = table[reply["tool"]](reply["args"])
            except gate.Denied:
                print(result := "denied")
            history.append({"role": "assistant", "content": json.dumps(reply)})
            history.append({"role": "tool", "name": reply["tool"], "args": reply["args"], "content": result})
"""


@pytest.mark.slow
def test_a_loop_of_your_own_folds_and_resumes_from_its_notes(checkout):
    harbour(checkout / "workspace")

    said = script(checkout, OWN_LOOP + "    loop(6); print('again'); loop(40)")

    assert said[said.index("again") :].count("read_note") == 4
    assert "folded" in said and WRITTEN in said
    assert len(note_lines(checkout / "output")) == 7
    assert all(fact in (checkout / "output" / "answer.txt").read_text() for fact in FACTS)


@pytest.mark.slow
def test_a_loop_of_your_own_asks_a_hosted_model_and_meets_the_gate(checkout, serve):
    harbour(checkout / "workspace")
    outside = [call("read_file", path="../gate.py"), call("write_summary", path="gate.py", text="")]
    server = serve([call("read_file", path="workspace/file_1.txt"), *outside, "Over."])

    said = script(checkout, OWN_LOOP + "    loop(9)", HARNESS_MODEL="hosted", NOTEBOUND_MODEL="openai:test")

    assert said.count("denied") == 2 and "Over." in said
    assert FACTS[0] in server.requests[1].messages[-1]["content"] and not server.refused


def test_an_import_without_the_dependencies_says_what_to_run(checkout):
    done = python(checkout, "-S", "-c", "import tools", PYTHONPATH="")

    assert "bootstrap.py" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("ERROR: No matching distribution found for tantivy", "has no build for Python 3."),
        ("Retrying after connection broken by X. No matching distribution found", "Check the network"),
        ("[Errno 28] No space left on device", "The disk is full"),
    ],
)
def test_an_installation_that_fails_names_its_cause(checkout, said, cause):
    shutil.copy(ROOT / "constraints.txt", checkout)
    (checkout / "uv").write_text(f"#!/bin/sh\necho '{said}' >&2; exit 1")
    (checkout / "uv").chmod(0o755)

    done = python(checkout, "-S", "bootstrap.py", PYTHONPATH="", PATH=str(checkout))

    assert said in done.stderr and cause in done.stderr
