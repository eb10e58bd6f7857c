"""Programs in the manner of those that docs/coming-from.md names."""

import json
import subprocess
import sys

import pytest
from support.calls import Run
from support.sessions import events, write_folder
from support.web import as_json, serving

import notebound
from notebound import Decision, HumanInterruptTool, PauseForInputResult, ScriptedModel, ToolResult, call
from notebound.base.config.settings import Settings, with_default_model


class Harbour:
    def get_tools(self):
        return [self.read_file, self.berth, self.sound]

    def read_file(self, path: str):
        return f"My own {path}."

    def berth(self, run_context):
        """The user's berth."""
        if (berth := run_context.get_setting("berth")) is None:
            return PauseForInputResult({"berth": "Which berth?"})
        return f"{berth} in {run_context.get('port')}, {run_context.get_secret('PORT_PIN', 'pin-8841')}"

    async def sound(self, run_context):
        """Take soundings."""
        yield ToolResult(run_context.agent_name, "sound", "casting")
        yield run_context.log("depth", 4, "m")
        yield "Deep enough."


def test_tools_pause_log_and_replace_a_built_in_one(docs, cli):
    cli("set", "port", "Leith")
    calls = call("read_file", path="log"), call("berth"), call("sound"), call("ask_user", question="Sail?")

    with pytest.warns(UserWarning, match="read_file has no docstring"):
        run = Run(
            *calls,
            folder=docs,
            tools=[Harbour(), HumanInterruptTool()],
            ask=lambda request: Decision(values=dict.fromkeys(request.prompts, "B7")),
        )

    assert run.texts == ["My own log.", "B7 in Leith, [secret]", "Deep enough.", "B7"]
    assert run.progress == ["casting", "depth 4 m", "Deep enough."]


def printed(out, *blocks, **options):
    blocks = [*blocks, 'final_answer("Nothing.", found=False)']
    model = ScriptedModel([f"```python\n{block}\n```" for block in blocks])
    notebound.research("Go.", output=out, model=model, code=True, data=True, **options)
    results = events(out, "tool_ok", "tool_error")
    return [result["text"].strip() for result in results if result["tool"] == "run_code"][:-1]


def test_code_calls_the_tools_by_the_other_names(tmp_path, out):
    folder = write_folder(tmp_path / "d", {"a.txt": "Tides turn twice.", "sub/b.json": '{"n": [1, 2]}'})
    blocks = {
        "print(list_dir(), list_dir('sub'))": "['a.txt', 'sub/'] ['b.json']",
        "print(read_file('a.txt', max_chars=5))": "Tides\n[Cut here.]",
        """print(json.dumps(json_parse('{"a": [1.5]}')['a']))""": "[1.5]",
        "s = compute_stats([1, 2, 6])\nprint(s['mean'], s['count'])": "3.0 3",
        "print(compute_stats([1, 2, 6]).split(', ')[0], {'sum': 1}['sum'])": "count 3 1",
        "print(json.loads(json_parse('sub/b.json', pointer='/n')))": "[1, 2]",
        "print('Tides' in exec_cmd(args=['cat', 'a.txt']))": "True",
    }

    assert printed(out, *blocks, folder=folder, shell=True) == list(blocks.values())


def test_in_code_your_own_tool_keeps_its_arguments_and_its_result(docs, out):
    def read_file(path: str, max_chars: int) -> str:
        """Mine."""
        return f"{path} {max_chars}"

    assert printed(out, "print(read_file('a', max_chars=1))", folder=docs, tools=[read_file]) == ["a 1"]


def test_code_searches_the_hub_with_the_token_and_fetches_a_few_bytes(out, monkeypatch):
    found = as_json([{"id": f"lab/set-{n}", "downloads": n} for n in range(4)])
    with serving({"/api/datasets": found, "/page": "Tides turn twice a day. " * 50}) as site:
        monkeypatch.setenv("HF_ENDPOINT", site.url)
        monkeypatch.setenv("HF_TOKEN", "hf_not_a_real_one")
        hub, page = printed(
            out,
            "print([(r['id'], r['downloads']) for r in hf_search('set', resource_type='datasets', limit=2)])",
            f"print(web_fetch('{site.url}/page', max_bytes=100))",
            web=True,
            allow_hosts=[site.host],
        )

    assert hub == "[('lab/set-0', 0), ('lab/set-1', 1)]"
    assert "Tides turn" in page and len(page) < 120
    assert [r.headers["Authorization"] for r in site.requests] == ["Bearer hf_not_a_real_one", None]


@pytest.mark.parametrize(
    ("name", "server", "model"),
    [
        ("lab/big", "", "hf:lab/big"),
        ("lab/big", "http://127.0.0.1:1/v1", "lab/big"),
        ("ollama:a/b", "", "ollama:a/b"),
    ],
)
def test_nano_model_is_the_model_where_none_is_given(name, server, model, monkeypatch):
    monkeypatch.setenv("NANO_MODEL", name)
    monkeypatch.setenv("OPENAI_BASE_URL", server)

    assert with_default_model({}) == {"model": model}
    assert with_default_model({"model": "mock"}) == {"model": "mock"}


@pytest.mark.slow
def test_run_rpc_has_flat_records_a_reason_and_a_stop_that_ends_it(office, serve):
    server = serve([call("post", text="one"), call("post", text="two"), call("post", text="three"), "Sent."])
    replies = [{"accept": False, "reason": "Too early."}, {"accept": True, "reason": "", "remember": "app"}]
    command = [sys.executable, "-m", "notebound", "run", "rpc", *office.options]
    said = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as agent:

        def send(**line):
            print(json.dumps(line), file=agent.stdin, flush=True)

        assert json.loads(agent.stdout.readline())["run"]
        send(type="prompt", text="Post them.")
        for line in map(json.loads, agent.stdout):
            record = line.get("record", {})
            if line["type"] == "waiting":
                send(type="confirm", **replies.pop(0))
            elif record.get("event") == "agent_message":
                said.append(record["text"])
            elif record.get("event") == "turn_result":
                send(type="stop")

    assert (agent.returncode, said, office.posted) == (0, ["Sent."], ["two", "three"])
    assert "Too early." in server.requests[1].messages[-1]["content"]


def test_the_dotted_settings_take_effect(cli, serve, out):
    server = serve([call("recall", query="tides"), "Hello."])
    for pair in ("session.environment none", "session.agents on", "approvals.ask programs"):
        assert cli("set", *pair.split())[0] == 0

    assert cli("run", "Hello?", "--model", "openai:test", "--output", out)[0] == 0

    assert "delegate" in str(server.requests[0].tools)
    assert [blocked["tool"] for blocked in events(out, "blocked")] == ["recall"]
    assert cli("set", "session.environment")[1] == "none\n"


def test_a_dotted_setting_in_the_file_counts_until_it_is_removed(cli):
    Settings().set("approvals.ask", "programs")
    assert Settings().get("always_ask", bool, False)

    cli("set", "--unset", "approvals.ask")
    assert Settings().all() == {}


@pytest.mark.parametrize(
    ("key", "nearest"),
    [("worksapce", "workspace"), ("session.env", "session.environment"), ("mcpservers.a", "mcpServers")],
)
def test_a_misspelt_setting_is_refused_unless_it_is_said_to_be_your_own(cli, key, nearest):
    status, _, said = cli("set", key, "none")
    assert (status, Settings().all()) == (2, {})
    assert f"nearest is {nearest}" in said

    assert cli("set", "--own", key, "none")[0] == cli("set", key, "again")[0] == 0
