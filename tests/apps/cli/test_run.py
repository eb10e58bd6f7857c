import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support.server import Reply, error
from support.sessions import FACTS, events, journal, write_folder
from support.terminal import PROGRAM, piped
from support.web import html, serving

from notebound import UsageError, call
from notebound.base.config.settings import Settings
from notebound.outside.web.browser import find_chromium

CRANE = "How many tonnes does the harbour crane lift?"


def test_the_answer_goes_to_stdout_and_the_work_to_stderr(cli, docs):
    status, out, err = cli("run", "Survey", "--folder", docs, "--model", "mock", "--token-limit", 2000)
    assert status == 0
    assert all(fact in out for fact in FACTS)
    assert re.search(r"^  1  list_files.*\[\d+/2000\]$", err, re.MULTILINE)
    assert f"+ [n2] {FACTS[0]}" in err
    assert "folded: " in err
    assert re.fullmatch(r"\d+ steps, 0 tokens, no cost", err.splitlines()[-1])
    assert "\x1b" not in out + err


def test_print_shows_no_work_but_names_each_skipped_file_once(cli, docs, out):
    (docs / "empty.txt").touch()
    status, stdout, err = cli("run", CRANE, "--folder", docs, "--output", out, "-p")
    assert (status, stdout) == (0, (out / "answer.txt").read_text("utf-8"))
    assert err.splitlines()[:-1] == ["skipped empty.txt: empty: it holds no text"]
    assert "empty.txt" not in cli("run", "--continue", "When did dredging finish?")[2]


def test_json_prints_the_journal_and_for_a_finished_session_its_result(cli, docs, out):
    status, stdout, _ = cli("run", CRANE, "--folder", docs, "--output", out, "--json")
    assert (status, [*map(json.loads, stdout.splitlines())]) == (0, journal(out))
    assert json.loads(cli("run", "--continue", "--json")[1]) == journal(out)[-1]


def test_the_status_tells_the_outcome(cli, docs):
    assert cli("run", "Which zebra won the marathon?", "--folder", docs)[0] == 1
    assert cli("run", CRANE, "--folder", docs, "--max-steps", 1)[0] == 1
    assert cli("run", CRANE, "--folder", docs / "missing")[0] == 2
    assert cli("run", CRANE, "--folder", "")[0] == cli("run", " ", "--folder", docs)[0] == 2
    assert cli("run", "--folder", docs)[0] == 2


def test_a_pattern_that_matches_no_file_is_not_passed_off_as_no_answer(cli, docs):
    assert "no documents to search" in cli("run", "Which crane?", "--folder", docs, "--include", "*.pdf")[2]
    assert "no documents to search" not in cli("run", "Who is Zebedee?", "--folder", docs)[1]


def test_a_question_without_quotes_gets_that_advice(cli, docs):
    status, _, said = cli("run", "Which", "crane", "--folder", docs)

    assert (status, "Put double quotes around" in said) == (2, True)


@pytest.mark.slow
def test_a_model_that_fails_is_reported_on_stderr(cli, serve):
    serve([error(401, "Wrong key.")])
    status, out, err = cli("run", "Hello", "--workspace", "none", "--model", "openai:test")
    assert (status, out) == (1, "")
    assert "notebound run --session" in err


def test_the_last_line_gives_steps_tokens_cached_share_and_cost(cli, serve):
    usage = {"prompt_tokens": 2000, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 500}}
    serve([Reply("Hello.", usage=usage)])
    Settings().set("models", {"priced": {"model": "openai:test", "prices": {"input": 10, "output": 100}}})
    err = cli("run", "Hello", "--workspace", "none", "--model", "priced")[2]
    assert err.splitlines()[-1] == "1 step, 2,000 tokens in (25% cached), 100 out, cost 0.0300"


def test_a_follow_up_keeps_the_notes_the_model_and_the_folder(cli, docs, out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("run", CRANE, "--folder", "docs", "--output", "out", "--token-limit", 3000)
    monkeypatch.chdir(docs)
    status, stdout, _ = cli("run", "--continue", "When did dredging of the main channel finish?")
    assert (status, FACTS[2] in stdout) == (0, True)
    assert all(fact in cli("notes")[1] for fact in (FACTS[0], FACTS[2]))
    assert {reply["token_limit"] for reply in events(out, "model_reply")} == {3000}


def test_continue_means_the_session_last_messaged_or_resumed(cli, docs, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    for folder in (first, second):
        cli("run", "Survey", "--folder", docs, "--model", "mock", "--output", folder, "--max-steps", 1)
    cli("run", "--session", first, "--max-steps", 1)
    cli("replay", second)
    assert cli("run", "--continue")[0] == 0
    assert (len(events(first, "finish")), len(events(second, "finish"))) == (1, 0)
    assert cli("run", "--output", second)[0] == 0


@pytest.mark.parametrize(
    "words",
    [
        "--folder .",
        "--model mock",
        "--web",
        "--tool x.py",
        "--no-ocr",
        "--fresh",
        "--workspace none",
        "--output x",
    ],
)
def test_options_of_a_new_session_are_refused_in_a_follow_up(cli, docs, out, words):
    cli("run", CRANE, "--folder", docs, "--output", out, "--max-steps", 1)
    before = journal(out)
    status, _, err = cli("run", "--continue", "More?", *words.split())
    assert (status, journal(out)) == (2, before)
    assert f"{words.split()[0]}: only for a new session" in err


def test_there_must_be_a_session_to_continue(cli):
    assert cli("run", "--continue")[0] == cli("run", "--session", "nothing")[0] == 2


def test_with_no_terminal_the_workspace_must_be_given_or_set(cli, docs, monkeypatch):
    status, _, err = cli("run", CRANE)
    assert (status, "--workspace" in err) == (2, True)
    assert cli("run", CRANE, "--workspace", "none", "--folder", docs)[0] == 2
    monkeypatch.chdir(docs)
    Settings().set("workspace", "project")
    assert FACTS[0] in cli("run", CRANE)[1]
    Settings().set("workspace", "moon")
    assert cli("run", CRANE)[0] == 2


@pytest.mark.slow
def test_the_browser_workspace_cites_text_that_comes_from_javascript(serve):
    try:
        find_chromium()
    except UsageError as missing:
        pytest.skip(str(missing))
    script = "fetch('/fact').then(r => r.text()).then(text => document.body.textContent = text)"
    with serving({"/fact": FACTS[0], "/": html(f"Loading.<script>{script}</script>")}) as site:
        note = call("add_note", text="62 tonnes", source=f"{site.url}/", quote=FACTS[0])
        serve([call("web_fetch", url=f"{site.url}/"), note, "[n1]"])
        options = ["--workspace", "browser", "--allow-host", site.host, "--model", "openai:test"]
        done = piped("run", CRANE, *options)
    assert (done.returncode, FACTS[0] in done.stdout) == (0, True)


def test_with_no_terminal_a_sensitive_call_is_declined_and_the_model_reads_why(cli, serve, office):
    server = serve([call("post", text="hello"), "I could not."])
    assert cli("run", "Post it", *office.options)[0] == 0
    assert office.posted == []
    assert "nobody to ask" in server.requests[-1].last


@pytest.mark.slow
def test_what_tools_print_stays_out_of_stdout(serve, office, out):
    serve([call("chatter"), "Done."])
    done = piped("run", "Talk", *office.options, "--json", "--output", out)
    assert [*map(json.loads, done.stdout.splitlines())] == journal(out)
    assert all(f"{how} by a tool" in done.stderr for how in ("printed", "written"))


@pytest.mark.parametrize("mode", ["--json", "-p"])
def test_a_closed_pipe_is_no_traceback_and_loses_nothing(cli, docs, mode):
    command = [*PROGRAM, "run", "Survey", "--folder", docs, "--model", "mock", mode]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.close()
        err = process.stderr.read()
    assert (process.returncode, "Traceback" in err, "Exception" in err) == (1, False, False)
    assert FACTS[5] in cli("run", "--continue")[1]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("redirection, status", [(">&-", 0), ("2>&- <&-", 0), (">/dev/full", 1)])
def test_a_stream_that_is_closed_or_full_is_no_traceback(docs, out, redirection, status):
    command = shlex.join([*PROGRAM, "run", CRANE, "--folder", str(docs), "--output", str(out)])
    done = subprocess.run(f"{command} {redirection}", shell=True, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    assert FACTS[0] in (out / "answer.txt").read_text("utf-8")


def test_control_sequences_in_documents_are_shown_as_text(cli, tmp_path):
    folder = write_folder(tmp_path / "odd", {"a.txt": "The crane lifts \x1b[2J62 tonnes at full reach.\n"})
    _, out, err = cli("run", "Survey", "--folder", folder, "--model", "mock")
    assert "\x1b" not in out + err
    assert "\\x1b[2J62" in out


def test_a_piped_run_imports_nothing_for_terminals(docs):
    command = [sys.executable, "-X", "importtime", *PROGRAM[1:], "run", CRANE, "--folder", docs]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "notebound.agent.api" in imported
    assert not imported & {"rich", "prompt_toolkit", "openai"}


def test_the_chat_needs_a_terminal(cli, docs):
    for words in ([], ["--folder", docs]):
        status, _, err = cli(*words)
        assert (status, "notebound run" in err) == (2, True)
