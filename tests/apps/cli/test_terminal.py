import re

import pytest
from support.sessions import FACTS, events, write_folder
from support.terminal import Terminal, piped

from notebound import call
from notebound.base.config.settings import Secrets, Settings

ALLOW = "Allow? [y/N] "


def test_each_step_is_one_line_with_a_gauge_at_80_columns(docs):
    with Terminal("run", "Survey", "--folder", docs, "--model", "mock", "--token-limit", 2000) as terminal:
        assert terminal.status() == 0
    steps = re.findall(r"^ +(\d+)  \w+.* [━─]{10} +[\d,]+/2,000$", terminal.text, re.MULTILINE)
    assert steps == [str(number) for number in range(1, len(steps) + 1)]
    assert terminal.text.endswith(f"{len(steps)} steps, 0 tokens, no cost")
    assert "folded: " in terminal.text
    assert not terminal.screen.cursor.hidden


def test_no_color_gives_plain_text(docs):
    with Terminal("run", "Survey", "--folder", docs, "--model", "mock", NO_COLOR="1") as terminal:
        assert terminal.status() == 0
    assert "\x1b" not in terminal.raw
    assert "Reading " in terminal.raw
    assert FACTS[0] in terminal.text


def test_markup_and_control_sequences_in_a_document_are_shown_as_text(tmp_path):
    words = "The [bold]crane[/x] :smile: lifts \x1b]0;title\x07 62 tonnes."
    folder = write_folder(tmp_path / "odd", {"[red]a.txt": words})
    with Terminal("run", "Survey", "--folder", folder, "--model", "mock") as terminal:
        assert terminal.status() == 0
    assert terminal.text.count("The [bold]crane[/x] :smile: lifts \\x1b]0;title\\x07") == 2
    assert "[red]a.txt" in terminal.text
    assert terminal.screen.title == ""


@pytest.mark.slow
def test_the_workspace_is_asked_for_with_the_last_choice_preselected(docs):
    with Terminal("run", "Hello", cwd=docs) as terminal:
        terminal.prompted("Workspace [project]: ")
        terminal.type("moon")
        terminal.expect("Workspace [project]:", times=2)
        terminal.type("1")
        terminal.status()
    with Terminal("run", "Hello", cwd=docs) as terminal:
        terminal.prompted("Workspace [none]: ")
        terminal.ctrl_c()
        assert terminal.status() == 130
    with Terminal("run", "Hello", "--json", cwd=docs) as terminal:
        assert terminal.status() == 2


@pytest.mark.slow
def test_only_an_approved_call_runs_and_all_of_it_is_shown(serve, office, out):
    long = "word " * 40 + "\x1b[2KEND"
    texts = [long, "refused", "allowed", "remembered", "unasked"]
    server = serve([*(call("post", text=text) for text in texts), "Done."])
    with Terminal("run", "Post them", *office.options, "--output", out) as terminal:
        for number, reply in enumerate(["", "not that one", "y", "session"], 1):
            terminal.expect(ALLOW.strip(), times=number)
            terminal.type(reply)
        assert terminal.status() == 0
    assert office.posted == ["allowed", "remembered", "unasked"]
    assert "word " * 40 + "\\u001b[2KEND" in "".join(terminal.screen.display)
    assert "not that one" in server.requests[2].last
    decisions = [(decision["request_id"], decision["approved"]) for decision in events(out, "decision")]
    assert decisions == [("r1", False), ("r2", False), ("r3", True), ("r4", True)]


@pytest.mark.slow
@pytest.mark.parametrize("reply, posted", [("y", ["hello"]), ("n", []), (None, [])])
def test_an_unanswered_call_is_asked_again_after_ctrl_c_and_after_a_kill(serve, office, out, reply, posted):
    serve([call("post", text="hello"), "Done."])
    with Terminal("run", "Post it", *office.options, "--output", out) as terminal:
        terminal.prompted(ALLOW)
        terminal.ctrl_c()
        assert terminal.status() == 130
    with Terminal("run", "--continue") as terminal:
        terminal.prompted(ALLOW)
        terminal.child.kill(9)
        terminal.status()
    assert office.posted == []
    if reply is None:
        assert piped("run", "--continue").returncode == 0
    else:
        with Terminal("run", "--continue") as terminal:
            terminal.prompted(ALLOW)
            terminal.type(reply)
            assert terminal.status() == 0
    assert (office.posted, len(events(out, "asked"))) == (posted, 1)


@pytest.mark.slow
def test_ctrl_c_then_continue_finishes_the_work(cli, docs):
    Settings().set("always_ask", True)
    with Terminal("run", "Survey", "--folder", docs, "--model", "mock") as terminal:
        terminal.prompted(ALLOW)
        terminal.type("y")
        terminal.expect(ALLOW.strip(), times=2)
        terminal.ctrl_c()
        assert terminal.status() == 130
    assert "To continue: notebound run --session " in terminal.text
    assert "Traceback" not in terminal.text
    with Terminal("run", "--continue") as terminal:
        for number in (1, 2, 3, 4):
            terminal.expect(ALLOW.strip(), times=number)
            terminal.type("always")
        assert terminal.status() == 0
    assert all(fact in cli("notes")[1] for fact in FACTS)


@pytest.mark.slow
def test_a_secret_is_asked_for_without_echo_and_a_question_with_it(serve, office):
    server = serve([[call("vault"), call("name_it")], "Done."])
    with Terminal("run", "Open it", *office.options, *office.vault) as terminal:
        terminal.prompted("VAULT_CODE (not shown): ")
        terminal.type("sesame-9")
        terminal.prompted("Reply: ")
        terminal.type("Zoë")
        assert terminal.status() == 0
    assert "sesame-9" not in terminal.raw
    assert "Reply: Zoë" in terminal.text
    assert Secrets().get("VAULT_CODE") == "sesame-9"
    assert "8 characters.\nZoë" in server.requests[-1].text
