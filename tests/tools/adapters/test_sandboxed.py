"""A sandboxed tool as the model and the user meet it, under bubblewrap."""

import json
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.sandboxes import agent_with, probe, require, results_in, results_of, use_bubblewrap, write_tool

from notebound import Agent, ScriptedModel, UsageError, call
from notebound.base.config.settings import Secrets, Settings
from notebound.session.events import Notice, ToolError, ToolStart


@pytest.fixture(autouse=True)
def _bubblewrap():
    use_bubblewrap()


@pytest.fixture
def only_programs(tmp_path, monkeypatch):
    """Leaves the choice of a runtime open, on a machine that has only these programs."""

    def keep(*names):
        (tmp_path / "bin").mkdir()
        for name in names:
            (tmp_path / "bin" / name).symlink_to(shutil.which(name))
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
        Settings().set("sandbox_runtime", None)

    return keep


def test_arguments_are_checked_before_anything_runs(tmp_path):
    calls = call("probe"), call("probe", action=3), call("probe", action="echo", target=None)
    agent, records = agent_with(write_tool(tmp_path, "cat"), *calls)
    agent.run("Try it.")
    missing, mistyped, with_null = results_in(records)
    assert "'action' is a required property" in missing.text and "action: 3 is not of type" in mistyped.text
    assert json.loads(with_null.text) == {"action": "echo"}
    assert sum(isinstance(record, ToolStart) for record in records) == 1


def test_a_schema_cannot_make_us_fetch_a_url(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        schema = {"properties": {"action": {"$ref": f"http://127.0.0.1:{server.getsockname()[1]}/schema"}}}
        [result] = results_of(write_tool(tmp_path, tool={"name": "probe", "inputSchema": schema}), probe("a"))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert isinstance(result, ToolError)


def test_a_missing_token_is_asked_for_and_stays_out_of_the_session(tmp_path, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    auth = {"auth_provider": "github", "scopes": ["repo"]}
    agent, records = agent_with(
        write_tool(tmp_path, 'echo "$GITHUB_TOKEN" ${#GITHUB_TOKEN}', auth=auth), probe("a")
    )
    request = agent.run("Try it.").request
    assert request.kind == "secret" and "repo" in request.what
    agent.reply(request.request_id, {"GITHUB_TOKEN": "twelve-chars"})
    assert agent.run().status == "answered"
    assert results_in(records)[0].text == "[secret] 12"
    assert Secrets().get("GITHUB_TOKEN") == "twelve-chars"
    assert "twelve-chars" not in (agent.session / "journal.jsonl").read_text()


def test_links_in_a_tools_folder_bring_in_nothing(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "file").write_text("for the user alone")
    tool = write_tool(tmp_path / "tool")
    (tool / "link").symlink_to(tmp_path / "private" / "file")
    (tool / "node_modules").symlink_to(tmp_path / "private")
    results = results_of(tool, probe("read", "link"), probe("read", "node_modules/file"))
    assert all("FileNotFoundError" in result.text for result in results)


def test_our_own_folders_stay_out_of_a_tool_that_holds_them(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTEBOUND_HOME", str(tmp_path / "home"))
    use_bubblewrap()
    assert results_of(write_tool(tmp_path, "ls"), probe("a"))[0].text.split() == ["pocket.json", "probe.py"]


def test_files_that_a_call_writes_count_against_a_limit(tmp_path):
    Settings().set("sandbox_memory_mb", 16)
    places = "/tool /tmp /dev/shm /dev / /env"
    run = f"for d in {places}; do head -c 20M /dev/zero > $d/big && echo $d; done; echo end"
    assert results_of(write_tool(tmp_path, run), probe("a"))[0].text == "end"


def test_an_edit_shows_at_the_next_call(tmp_path):
    tool = write_tool(tmp_path, "cat version", files={"version": "one"})

    def edit(context):
        (tool / "version").write_text("two")
        return probe("b")

    assert [result.text for result in results_of(tool, probe("a"), edit)] == ["one", "two"]


def test_a_failed_build_says_why_and_keeps_no_snapshot(tmp_path, home):
    require("node")
    tool = write_tool(tmp_path, "true", "echo no such package >&2; exit 3", language="node")
    [result] = results_of(tool, probe("a"))
    assert "The build of probe failed" in result.text and "no such package" in result.text
    assert not [path for path in (home / "cache/sandbox/snapshots").iterdir() if path.is_dir()]


@pytest.mark.slow
def test_a_node_tool_is_built_once_by_two_runs_at_once(tmp_path):
    require("node")
    build = "sleep 0.5; mkdir node_modules; echo \"module.exports = '$(date +%N)'\" > node_modules/stamp.js"
    tool = write_tool(tmp_path, "node -p \"require('stamp')\"", build, language="node")
    with ThreadPoolExecutor() as pool:
        [first], [second] = pool.map(lambda _: results_of(tool, probe("a")), range(2))
    assert first.text.isdigit() and first.text == second.text


def test_with_no_engine_bubblewrap_is_used(tmp_path, only_programs):
    only_programs("bwrap")
    assert results_of(write_tool(tmp_path / "tool"), probe("echo", "confined"))[0].text == "confined"
    with pytest.raises(UsageError, match="Python and Node tools only"):
        Agent(tools=[write_tool(tmp_path / "other", language=None, baseImage="golang")])


def test_with_no_runtime_the_error_says_what_to_install(tmp_path, only_programs):
    only_programs()
    with pytest.raises(UsageError, match=r"Install Podman or Docker .* bubblewrap"):
        Agent(tools=[write_tool(tmp_path / "tool")])


@pytest.mark.parametrize(
    ("key", "value"), [("sandbox_runtime", "none"), ("sandbox_seconds", 0), ("sandbox_memory_mb", "much")]
)
def test_a_wrong_setting_is_named(tmp_path, key, value):
    Settings().set(key, value)
    with pytest.raises(UsageError, match=key):
        Agent(tools=[write_tool(tmp_path)])


@pytest.mark.slow
def test_the_example_builds_and_can_be_called_from_code():
    pytest.importorskip("pydantic_monty")
    code = "import json\nfinal_answer(json.loads(word_count('To be or not to be', top=1))['most_frequent'])"
    example = Path(__file__).parents[3] / "examples" / "word_count"
    agent = Agent(model=ScriptedModel([f"```python\n{code}\n```"]), tools=[example], code=True)
    assert agent.run("Count.").text == '{"to":2}'


def test_a_reference_to_nothing_is_blamed_on_the_manifest(tmp_path):
    schema = {"properties": {"action": {"$ref": "#/$defs/missing"}}}
    [result] = results_of(write_tool(tmp_path, tool={"name": "probe", "inputSchema": schema}), probe("echo"))
    assert "`tool.inputSchema` names /$defs/missing" in result.text


def test_a_tool_can_ask_for_its_users_name(tmp_path):
    tool = write_tool(tmp_path, "python -c 'import getpass; print(getpass.getuser())'")
    assert results_of(tool, probe("echo"))[0].text == "tool"


@pytest.mark.parametrize(
    ("run", "printed"), [("python parent.py", "1"), ("python parent.py && echo more", "2\nmore")]
)
def test_a_shell_stays_only_for_a_command_that_needs_one(tmp_path, run, printed):
    tool = write_tool(tmp_path, run, files={"parent.py": "import os; print(os.getppid())"})
    assert results_of(tool, probe("echo"))[0].text == printed


def test_a_grant_of_the_network_to_no_such_tool_is_pointed_out(tmp_path):
    agent, records = agent_with(write_tool(tmp_path), tool_network=["probe", "porbe"])
    agent.run("Try it.")
    [notice] = [record.text for record in records if isinstance(record, Notice)]
    assert "--tool-network porbe names no tool" in notice
