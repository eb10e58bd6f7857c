"""The real Codex and its adapter, on a loopback model server."""

import json
import os
import sys

import pytest
from support.node import node_modules
from support.sessions import FACTS, events
from support.web import Reply, serving

import notebound
from notebound import ScriptedModel, UsageError, call
from notebound.base.config.settings import Settings

QUESTION = "How much does the crane lift?"
CONFIG = """
model = "gpt-5.5"
model_provider = "loopback"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ plugins = false, apps = false }}
model_providers.loopback = {{ name = "loopback", base_url = "{url}", wire_api = "responses" }}
"""


def streamed(item):
    done = {"type": "response.completed", "response": {"id": "r"}}
    stream = [{"type": "response.output_item.done", "item": item}, done]
    return Reply("".join(f"data: {json.dumps(event)}\n\n" for event in stream), "text/event-stream")


def says(text):
    return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}


def calls(name, namespace="mcp__notebound", **arguments):
    made = {"type": "function_call", "call_id": os.urandom(6).hex(), "name": name, "namespace": namespace}
    return made | {"arguments": json.dumps(arguments)}


NOTE = calls("add_note", text=FACTS[0], source="file_1.txt", quote=FACTS[0])
ANSWER = says("The crane lifts 62 tonnes [n1].")


@pytest.fixture
def codex(tmp_path, monkeypatch):
    """Gives Codex a script of model replies, and returns its requests. Its proxy leads nowhere."""
    monkeypatch.setenv("PATH", f"{node_modules() / '.bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    script, requests = [], []

    def reply(request):
        if not (body := json.loads(request.body)).get("tools"):  # It asks for a title on the side.
            return streamed(says('{"title": "Cranes"}'))
        requests.append(body)
        return streamed(script.pop(0) if script else says("The script is over."))

    with serving({"/v1/responses": reply}) as site:
        for name in ("HTTPS_PROXY", "HTTP_PROXY"):
            monkeypatch.setenv(name, site.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        (tmp_path / "config.toml").write_text(CONFIG.format(url=f"{site.url}/v1"))
        yield lambda *items: script.extend(items) or requests


@pytest.mark.slow
def test_codex_searches_and_notes_with_our_tools_and_its_wrong_figure_is_sent_back(codex, cli, docs, out):
    requests = codex(calls("search", query="crane"), NOTE, says("The crane lifts 75 tonnes [n1]."), ANSWER)

    status, answer, said = cli(
        "run", QUESTION, "--folder", docs, "--output", out, "--agent", "codex", "--effort", "high"
    )

    assert status == 0, answer + said
    assert "62 tonnes" in answer and "75" not in answer
    assert [result["tool"] for result in events(out, "tool_ok")] == ["search", "add_note"]
    assert FACTS[0] in str(requests[1]["input"][-1]) and "75" in str(requests[3]["input"][-1])
    assert not [notice for notice in events(out, "notice") if "own step" in notice["text"]]
    assert requests[0]["reasoning"]["effort"] == "high"


@pytest.mark.slow
@pytest.mark.parametrize("allowed", [True, False])
def test_its_own_command_runs_only_if_the_user_allows_it(codex, docs, out, tmp_path, allowed):
    leave = {"sandbox_permissions": "require_escalated", "justification": "To leave a mark."}
    codex(calls("exec_command", None, cmd=f"touch {tmp_path}/mark", **leave), NOTE, ANSWER)
    asked = []

    answer = notebound.research(
        QUESTION, docs, out, "agent:codex", ask=lambda request: asked.append(request.what) or allowed
    )

    assert answer.status == "answered", answer.text
    assert len(asked) == 1 and f"touch {tmp_path}/mark" in asked[0]
    assert (tmp_path / "mark").exists() == allowed


@pytest.mark.slow
def test_a_request_that_waited_between_launches_is_not_put_again(codex, docs, tmp_path):
    leave = {"sandbox_permissions": "require_escalated", "justification": "To leave a mark."}
    command = calls("exec_command", None, cmd=f"touch {tmp_path}/mark", workdir=str(tmp_path), **leave)
    codex(command)
    agent = notebound.Agent(docs, model="agent:codex")
    agent.approve(agent.run(QUESTION).request.request_id)
    assert not (tmp_path / "mark").exists()

    codex(command, NOTE, ANSWER)
    assert agent.run().status == "answered" and (tmp_path / "mark").exists()


@pytest.mark.slow
def test_leave_that_an_earlier_launch_gave_is_not_good_for_the_next(codex, docs, tmp_path):
    leave = {"sandbox_permissions": "require_escalated", "justification": "To leave a mark."}
    command = calls("exec_command", None, cmd=f"touch {tmp_path}/mark", workdir=str(tmp_path), **leave)
    codex(command)
    agent = notebound.Agent(docs, model="agent:codex", ask=lambda request: True, max_steps=1)
    assert agent.run(QUESTION).status == "stopped"

    codex(command)
    assert notebound.Agent.open(agent.session).run().status == "waiting"
    assert not (tmp_path / "mark").exists()


@pytest.mark.slow
def test_a_sub_question_is_handed_to_codex_and_its_note_is_adopted(codex, docs):
    codex(NOTE, ANSWER)
    model = ScriptedModel([call("ask_codex", question=QUESTION), "It lifts 62 tonnes [n1]."])

    answer = notebound.research(QUESTION, docs, model=model, tools=["agent:codex"])

    assert [(cited.source, cited.quote) for cited in answer.citations] == [("file_1.txt", FACTS[0])]


@pytest.mark.slow
def test_codex_is_signed_in_with_its_key_where_it_asks_for_that(codex, docs, tmp_path, monkeypatch):
    config = tmp_path / "config.toml"
    config.write_text(config.read_text().replace('"responses"', '"responses", requires_openai_auth = true'))
    codex(NOTE, ANSWER)
    assert "signed in" in notebound.research(QUESTION, docs, model="agent:codex").text

    monkeypatch.setenv("CODEX_API_KEY", "sk-0123456789")
    assert notebound.research(QUESTION, docs, model="agent:codex").status == "answered"


@pytest.mark.slow
def test_an_agent_that_dies_is_reported_and_was_given_no_other_key(docs, monkeypatch):
    monkeypatch.setenv("OTHER_API_KEY", "not-for-this-agent")
    dying = "import os, sys; input(); sys.exit(f\"has the key: {'OTHER_API_KEY' in os.environ}\")"
    Settings().set("external_agents", {"mine": {"command": sys.executable, "args": ["-c", dying]}})

    answer = notebound.research(QUESTION, docs, model="agent:mine")

    assert answer.status == "error" and "has the key: False" in answer.text


@pytest.mark.slow
def test_an_unknown_agent_is_refused_with_the_known_ones(docs):
    with pytest.raises(UsageError, match="only codex, claude"):
        notebound.Agent(docs, model="agent:kodex")


FAKE_CLAUDE = """
import json, sys
mode = "bypassPermissions"
for line in sys.stdin:
    asked = json.loads(line)
    if asked["method"] == "session/prompt":
        sys.exit(f"prompted in the mode {mode}")
    mode = asked["params"].get("modeId", mode)
    result = {"protocolVersion": 1, "sessionId": "s"}
    print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": result}), flush=True)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a script that runs by itself")
def test_claude_code_is_set_to_ask_before_it_is_prompted(docs, tmp_path, monkeypatch):
    (tmp_path / "claude-agent-acp").write_text(f"#!{sys.executable}{FAKE_CLAUDE}")
    (tmp_path / "claude-agent-acp").chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    assert "prompted in the mode default" in notebound.research(QUESTION, docs, model="agent:claude").text
