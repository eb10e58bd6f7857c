import pytest
from support.sessions import FACTS, events
from support.terminal import Terminal, wait_until

from notebound import Notebook, call
from notebound.apps.conversation.catalog import typed_lately
from notebound.base.config.settings import Settings

ALLOW = "Allow? [y/N] "
CRANE = "How many tonnes does the harbour crane lift?"


def say(terminal, line, then=None, times=1):
    terminal.prompted("> ")
    terminal.type(line)
    if then:
        terminal.expect(then, times)


@pytest.mark.slow
def test_bare_notebound_holds_a_conversation_and_remembers_what_was_typed(docs):
    with Terminal(cwd=docs) as terminal:
        terminal.prompted("Workspace [project]: ")
        terminal.type("")
        say(terminal, "/nonsense", "There is no command /nonsense")
        say(terminal, "/approve", "Nothing is waiting")
        say(terminal, CRANE, "no cost")
        say(terminal, "/notes", f'file_1.txt: 62 tonnes "{FACTS[0]}"')
        say(terminal, "When did dredging finish?", "no cost", times=2)
        terminal.prompted("> ")
        terminal.child.sendeof()
        assert terminal.status() == 0
    with Terminal("--continue") as terminal:
        terminal.expect("October 2019")
        terminal.prompted("> ")
        terminal.child.send("\x1b[A")
        terminal.prompted("> When did dredging finish?")
        terminal.ctrl_c()
        terminal.prompted("> ")
        terminal.ctrl_c()
        assert terminal.status() == 130


@pytest.mark.slow
def test_the_chat_lists_documents_keeps_to_some_and_opens_a_quote(docs):
    with Terminal("--folder", docs) as terminal:
        say(terminal, "/documents", "file_6.txt")
        say(terminal, "/scope nothing", "No document's name has nothing")
        say(terminal, "/scope file 2", "In scope: file_2.txt")
        say(terminal, CRANE, "Looked only in: file_2.txt")
        say(terminal, "/scope clear", "searched again")
        say(terminal, CRANE, "no cost", times=2)
        terminal.expect("file_1.txt")
        say(terminal, "/open 1", ">>> ")
        say(terminal, "/open 99", "No answer in this conversation cites [n99]")
        say(terminal, "/keep", "Kept in")
        say(terminal, "/keep Heavy enough.", "Kept in", times=2)
    assert [entry.question or entry.words for entry in Notebook(docs).entries()] == [CRANE, "Heavy enough."]


@pytest.mark.slow
def test_a_terminal_offers_the_small_models_once(docs, home):
    next((home / "models").glob(".asked*")).unlink()
    with Terminal("run", CRANE, "--folder", docs) as terminal:
        terminal.expect("once)? [y/N]")
        terminal.type("")
        assert terminal.status() == 0
    with Terminal("run", CRANE, "--folder", docs) as terminal:
        assert terminal.status() == 0
    assert not [path for path in (home / "models").iterdir() if path.is_dir()]


@pytest.mark.slow
def test_a_run_is_steered_paused_folded_and_approved_from_the_prompt(serve, office, out):
    posts = [call("post", text=text) for text in ("one", "two", "three")]
    server = serve([call("recall", query="letters"), call("hold"), *posts, "All done.", "Thought hard."])
    with Terminal(*office.options, "--output", out) as terminal:
        say(terminal, "Post the letters", "2  hold")
        say(terminal, "Use blue envelopes")
        say(terminal, "/compact", "is folded")
        say(terminal, "/pause", "Paused")
        office.release()
        wait_until(lambda: len(events(out, "tool_ok")) == 2)
        say(terminal, "/effort high", "The effort is high")
        assert len(server.requests) == 2
        say(terminal, "/continue")
        terminal.prompted(ALLOW)
        terminal.type("/reject wrong address")
        terminal.expect("needs your approval", times=2)
        terminal.type("/approve session")
        terminal.expect("cost unknown")
        say(terminal, "And now?", "Thought hard.")
        say(terminal, "/end")
        assert terminal.status() == 0
    assert "Use blue envelopes" in server.requests[2].text
    assert "wrong address" in server.requests[3].last
    assert server.requests[-1].body["reasoning_effort"] == "high"
    assert (office.posted, len(events(out, "compacted"))) == (["two", "three"], 1)


@pytest.mark.slow
def test_ctrl_c_stops_a_run_and_leaving_keeps_a_request_waiting(docs, out):
    Settings().set("always_ask", True)
    with Terminal("--folder", docs, "--output", out) as terminal:
        say(terminal, CRANE)
        terminal.prompted(ALLOW)
        terminal.ctrl_c()
        terminal.expect("Stopped.")
        say(terminal, "/continue")
        terminal.prompted(ALLOW)
        terminal.type("/end")
        assert terminal.status() == 0
    assert (len(events(out, "asked")), events(out, "decision", "tool_start")) == (1, [])


@pytest.mark.slow
def test_model_sets_the_model_of_new_sessions(cli, docs, out, tmp_path):
    with Terminal("--folder", docs, "--output", out) as terminal:
        say(terminal, "/model typo", "typo", times=2)
        assert "model" not in Settings().all()
        say(terminal, "/model mock", "beginning with this one")
        say(terminal, "Survey", "no cost")
        say(terminal, "/model builtin", "This one keeps mock")
        say(terminal, "/model mock", "This one keeps mock", times=2)
    cli("run", "Survey", "--folder", docs, "--output", later := tmp_path / "later")
    assert [events(folder, "start")[0]["options"]["model"] for folder in (out, later)] == ["mock", "mock"]


@pytest.mark.slow
def test_a_secret_is_neither_shown_nor_kept_in_the_history(serve, office):
    server = serve([[call("vault"), call("name_it")], "Done."])
    with Terminal(*office.options, *office.vault) as terminal:
        say(terminal, "Open it")
        terminal.prompted("VAULT_CODE (not shown): ")
        terminal.type("/sesame")
        terminal.prompted("Reply: ")
        terminal.type("Ada")
        terminal.expect("Done.")
    assert list(typed_lately()) == ["Open it"]
    assert "sesame" not in terminal.raw
    assert "7 characters.\nAda" in server.requests[-1].text
