import json
import subprocess
import sys
from pathlib import Path

import pytest
from support.sessions import FACTS, events, journal
from support.terminal import Rpc, piped

from notebound import call
from notebound.base.config.settings import Settings

CRANE = "How many tonnes does the harbour crane lift?"
DREDGING = "When did dredging of the main channel finish?"
BAD_LINES = [
    b"not json",
    b"\xff\xfe",
    b"[]",
    b"[" * 100_000,
    b'{"type": "dance"}',
    b'{"type": "prompt"}',
    b'{"type": "prompt", "text": " "}',
    b'{"type": "prompt", "text": "Read it", "files": ["missing.txt"]}',
    b'{"type": "prompt", "text": "Read it", "files": ["a\\u0000b"]}',
    b'{"type": "approve"}',
    b'{"type": "continue"}',
    b'{"type": "stop"}',
]


def test_two_turns_with_bad_lines_between_them(docs):
    with Rpc("--folder", docs) as rpc:
        session = Path(rpc.until("started")["session"])
        rpc.send("prompt", text=CRANE)
        assert FACTS[0] in rpc.until("agent_message")["text"]
        assert rpc.until("turn_result")["status"] == "answered"
        for number, line in enumerate(BAD_LINES, 2):
            rpc.write(line)
            assert rpc.until("error")["line"] == number
        rpc.send("message", text=DREDGING)
        assert rpc.until("turn_result")["citations"][0]["quote"] == FACTS[2]
        assert rpc.close() == 0
    assert rpc.records == journal(session)


@pytest.mark.slow
def test_a_line_over_the_limit_is_refused_and_the_next_is_read(docs):
    lines = [{"type": "prompt", "text": "x" * 17_000_000}, {"type": "prompt", "text": CRANE}]
    done = piped("rpc", "--folder", docs, input="\n".join(map(json.dumps, lines)))
    [refusal] = [line for line in map(json.loads, done.stdout.splitlines()) if line["type"] == "error"]
    assert refusal["line"] == 1 and "over the limit of 16 MB" in refusal["message"]
    assert FACTS[0] in done.stdout


def test_prompts_that_were_sent_are_finished_after_the_input_closes(tmp_path):
    (letter := tmp_path / "letter.txt").write_text(f"{FACTS[0]} {FACTS[2]}")
    lines = [{"type": "prompt", "text": CRANE, "files": [str(letter)]}, {"type": "prompt", "text": DREDGING}]
    done = piped("rpc", input="\r\n\n".join(map(json.dumps, [{"type": "pause"}, *lines])))
    records = [line["record"] for line in map(json.loads, done.stdout.splitlines()) if "record" in line]
    cited = [record["data"]["citations"][0] for record in records if record["event"] == "turn_result"]
    assert [(c["source"], c["quote"]) for c in cited] == [("letter.txt", FACTS[0]), ("letter.txt", FACTS[2])]
    assert done.returncode == 0


@pytest.mark.slow
def test_steering_approvals_and_replies_reach_the_model(serve, office):
    posts = [call("post", text=text) for text in ("rejected", "confirmed", "approved", "unanswered")]
    server = serve([call("hold"), call("chatter"), call("name_it"), *posts, "Done."])
    with Rpc(*office.options) as rpc:
        rpc.send("prompt", text="Post the letters")
        rpc.until("tool_start")
        rpc.send("message", text="Use blue envelopes")
        rpc.send("approve")
        rpc.until("error")
        office.release()
        assert rpc.until("waiting")["what"] == "Which name?"
        rpc.send("approve")
        assert "needs a reply" in rpc.until("error")["message"]
        rpc.send("input", text="Ada")
        waiting = rpc.until("waiting")
        assert (waiting["agent"], waiting["what"]) == ("main", 'post {"text":"rejected"}')
        for wrong in ({"request_id": "r99"}, {"requestid": "r99"}, {"remember": "for ever"}):
            rpc.send("approve", **wrong)
            rpc.until("error")
        rpc.send("input", text="yes")
        rpc.until("error")
        rpc.send("reject", reason="wrong address", request_id=waiting["request_id"])
        rpc.until("waiting")
        rpc.send("confirm", accept=True)
        rpc.until("waiting")
        rpc.send("approve")
        rpc.until("waiting")
        assert rpc.close() == 0
    assert office.posted == ["confirmed", "approved"]
    assert server.requests[1].last == "Use blue envelopes"
    assert [request.last for request in server.requests[2:4]] == ["Read b''.", "Ada"]
    assert "wrong address" in server.requests[4].last
    assert rpc.records[-1]["data"]["status"] == "answered"


def test_a_stopped_turn_continues_and_end_needs_no_closed_input(docs, out):
    Settings().set("always_ask", True)
    with Rpc("--folder", docs, "--output", out, "--model", "mock") as rpc:
        rpc.send("prompt", text="Survey")
        first = rpc.until("waiting")
        rpc.send("stop")
        assert rpc.until("turn_result")["status"] == "stopped"
        assert events(out, "tool_start") == []
        rpc.send("continue")
        assert rpc.until("waiting") == first
        for _ in ("list_files", "add_note", "read_note"):
            rpc.send("approve", remember="session")
            rpc.until("waiting")
        rpc.send("approve")
        assert rpc.until("turn_result")["status"] == "answered"
        rpc.send("end")
        assert rpc.status() == 0


@pytest.mark.slow
def test_a_childs_approval_reaches_the_client_with_its_name(serve, office):
    def model(request):
        if "delegate" in request.tools:
            return "Both asked." if "(answered)" in request.last else call("delegate", questions=["A", "B"])
        task = request.messages[1]["content"][0]
        return "Tried." if request.messages[-1]["role"] == "tool" else call("post", text=task)

    serve(model)
    with Rpc(*office.options, "--agents") as rpc:
        rpc.send("prompt", text="Post both")
        agents = set()
        for _ in range(2):
            waiting = rpc.until("waiting")
            agents.add(waiting["agent"])
            rpc.send("confirm", accept='"B"' in waiting["what"], request_id=waiting["request_id"])
        assert rpc.until("turn_result")["text"] == "Both asked."
    assert (office.posted, agents) == (["B"], {"c1-1", "c1-2"})


def test_a_turn_that_cannot_begin_is_an_error_and_the_conversation_goes_on(docs, tmp_path):
    (blocked := tmp_path / "file").touch()
    with Rpc("--folder", docs, "--output", blocked / "out") as rpc:
        rpc.send("prompt", text=CRANE)
        assert rpc.until("error")["line"] is None
        blocked.unlink()
        rpc.send("prompt", text=CRANE)
        assert rpc.until("turn_result")["status"] == "answered"


def test_rpc_does_not_continue_a_session(cli):
    for words in (["--continue"], ["--session", "x"]):
        status, out, err = cli("rpc", *words)
        assert (status, out, "one new conversation" in err) == (2, "", True)


@pytest.mark.slow
def test_the_example_client(docs):
    example = Path(__file__).parents[4] / "examples" / "rpc_client.py"
    out = subprocess.check_output([sys.executable, example, docs, CRANE, DREDGING], text=True, timeout=60)
    assert out.index(FACTS[0]) < out.index(FACTS[2])
    assert len(example.read_text().splitlines()) <= 20
