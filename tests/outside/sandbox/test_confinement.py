"""The same Python tool under each runtime: what it cannot do, and that the run goes on afterwards."""

import json
import random
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from support.sandboxes import (
    agent_with,
    private_podman,
    probe,
    require,
    results_of,
    use_bubblewrap,
    wasi_printing,
    write_tool,
)

from notebound import UsageError
from notebound.base.config.settings import Secrets, Settings
from notebound.session.events import ToolError, ToolOk, ToolProgress, ToolStart

MANIFEST = {"auth": {"auth_provider": "slack"}, "variables": {"REGION": "north"}}
WORLD = "package wasi:cli@0.2.0; interface run { run: func() -> result; } world probe { export run; }"
KILLED = """
import sys, notebound
model = notebound.ScriptedModel([notebound.call("probe", action="loop", target=sys.argv[2])])
agent = notebound.Agent(model=model, tools=[sys.argv[1]])
agent.subscribe(lambda record: record.event == "tool_start" and print(flush=True))
agent.run("Try it.")
"""
COMPONENT = """
import probe
from wit_world import exports

class Run(exports.Run):
    def run(self):
        probe.main()
"""


@pytest.fixture(scope="module")
def podman(tmp_path_factory):
    require("podman", "runc", "busybox")
    with private_podman(tmp_path_factory.mktemp("podman")):
        yield


@pytest.fixture(scope="module")
def component(tmp_path_factory):
    pytest.importorskip("wasmtime")
    pytest.importorskip("componentize_py")
    files = {"app.py": COMPONENT, "command.wit": WORLD}
    folder = write_tool(tmp_path_factory.mktemp("component"), "probe.wasm", files=files, **MANIFEST)
    command = ["-d", "command.wit", "-w", "probe", "componentize", "app", "-o", "probe.wasm"]
    subprocess.run([Path(sys.executable).with_name("componentize-py"), *command], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(
    params=["bubblewrap", *(pytest.param(name, marks=pytest.mark.slow) for name in ("podman", "wasmtime"))]
)
def runtime(request):
    return request.param


@pytest.fixture
def tool(runtime, request, tmp_path, home, cache):
    (home / "cache").symlink_to(cache)  # The tests share one build.
    Secrets().set("SLACK_BOT_TOKEN", "token-of-the-test")
    if runtime == "wasmtime":
        return request.getfixturevalue("component")
    if runtime == "podman":
        request.getfixturevalue("podman")
        Settings().set("sandbox_runtime", "podman")
    else:
        use_bubblewrap()
    return write_tool(tmp_path / "tool", **MANIFEST)


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def failure(tool, call):
    """The text of a call that fails, after which the tool still works."""
    failed, after = results_of(tool, call, probe("echo", "still here"))
    assert isinstance(failed, ToolError), failed.text[:200]
    assert after.text == "still here"
    return failed.text


@pytest.fixture
def marker():
    """How long the child that a looping probe detaches will sleep. It tells that process from all others."""
    return f"40.{random.SystemRandom().randrange(10**9)}"


def is_alive(process):
    """An orphan that has ended stays a zombie until init reaps it."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def sleepers(marker):
    return [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", marker]]


@pytest.fixture
def left_running(marker):
    before = set(psutil.Process().children(recursive=True))

    def left():
        children = set(psutil.Process().children(recursive=True)) - before
        return psutil.wait_procs([*sleepers(marker), *children], timeout=3)[1]

    return left


def test_arguments_go_in_and_stdout_comes_back(tool):
    text = "naïve 港口 $(id) 'quoted' " * 5000
    assert [result.text for result in results_of(tool, probe("echo", text))] == [text]


def test_a_failure_gives_the_end_of_stderr(tool):
    text = failure(tool, probe("fail", "the last words"))
    assert "the last words" in text and len(text) < 2300


def test_its_own_files_can_be_read_and_no_others(tool, tmp_path):
    (tmp_path / "private.txt").write_text("for the user alone")
    assert "Try something." in results_of(tool, probe("read", "/tool/pocket.json"))[0].text
    assert "FileNotFoundError" in failure(tool, probe("read", tmp_path / "private.txt"))


def test_each_call_starts_on_a_clean_copy(tool, runtime):
    first, second = results_of(tool, probe("write", "left.txt"), probe("write", "left.txt"))
    if runtime == "wasmtime":
        assert "PermissionError" in first.text
    else:
        assert first.text == second.text == "is new"
    assert not (tool / "left.txt").exists()


def test_it_gets_its_own_token_and_none_of_our_environment(tool, monkeypatch):
    monkeypatch.setenv("PRIVATE_VALUE", "of-the-user")
    monkeypatch.setenv("HTTPS_PROXY", "http://of-the-user.invalid")
    Secrets().set("GITHUB_TOKEN", "of-another-tool")
    [result] = results_of(tool, probe("environment"))
    environment = json.loads(result.text)
    assert (environment["SLACK_BOT_TOKEN"], environment["REGION"]) == ("[secret]", "north")
    assert "of-the-user" not in result.text and "GITHUB_TOKEN" not in environment


def test_it_has_the_network_only_when_granted(tool, runtime, listener):
    connect = probe("connect", listener.getsockname()[1])
    assert ("PermissionError" if runtime == "wasmtime" else "--tool-network probe") in failure(tool, connect)
    assert isinstance(results_of(tool, connect, tool_network=["another"])[0], ToolError)
    with pytest.raises(BlockingIOError):
        listener.accept()
    if runtime == "wasmtime":
        with pytest.raises(UsageError, match="cannot give it the network"):
            agent_with(tool, tool_network=["probe"])
        return
    [granted] = results_of(tool, connect, tool_network=["probe"])
    assert isinstance(granted, ToolOk), granted.text
    listener.accept()[0].close()


@pytest.mark.parametrize("action", ["loop", "sleep"])
def test_it_is_stopped_at_the_time_limit_and_leaves_nothing_running(
    tool, runtime, action, marker, left_running
):
    Settings().set("sandbox_seconds", 4 if runtime == "podman" else 1)
    [result] = results_of(tool, probe(action, marker))
    assert "time limit" in result.text
    assert not left_running()
    if runtime == "podman":
        assert not subprocess.check_output(["podman", "ps", "--all", "--quiet"])


def test_stopping_the_run_leaves_nothing_running(tool, runtime, marker, left_running):
    agent, _ = agent_with(tool, probe("loop", marker))
    timer = threading.Timer(3 if runtime == "podman" else 0.5, agent.stop)
    agent.subscribe(lambda record: isinstance(record.data, ToolStart) and timer.start())
    assert agent.run("Try it.").status == "stopped"
    assert not left_running()


@pytest.mark.slow
def test_a_call_does_not_outlive_our_own_death_for_long(tool, runtime, marker, left_running):
    results_of(tool, probe("echo"))
    Settings().set("sandbox_seconds", 6)
    command = [sys.executable, "-c", KILLED, str(tool), marker]
    with psutil.Popen(command, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        time.sleep(3)
        while (
            runtime == "podman" and not sleepers(marker) and run.poll() is None
        ):  # It may still be starting.
            time.sleep(0.1)
        started = run.children(recursive=True)
        run.kill()
    assert started
    deadline = time.monotonic() + 30
    while any(map(is_alive, started)):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert not left_running()


def test_it_is_stopped_at_the_memory_limit_and_leaves_no_file(tool, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(working := tmp_path_factory.mktemp("working"))
    Settings().set("sandbox_memory_mb", 128)
    text = failure(tool, probe("allocate"))
    assert "MemoryError" in text or "memory limit of 128 MB" in text
    assert not list(working.iterdir())


def test_a_flood_of_output_is_stopped(tool):
    assert "printing more than 1,000,000 bytes" in failure(tool, probe("flood"))


@pytest.mark.slow
@pytest.mark.parametrize("runtime", ["bubblewrap", "podman"])
def test_the_build_runs_once_until_a_file_changes(tool):
    stamp = "python -c 'import os; print(os.urandom(8).hex())' > stamp"
    write_tool(tool, build=stamp)
    read = probe("read", "stamp")
    stamps = [result.text for _ in range(2) for result in results_of(tool, read, read)]
    assert len(stamps[0]) == 16 and set(stamps) == {stamps[0]}
    (tool / "data.txt").write_text("new")
    [again] = results_of(tool, read)
    assert len(again.text) == 16 and again.text != stamps[0]


@pytest.mark.slow
@pytest.mark.parametrize("runtime", ["bubblewrap", "podman"])
def test_a_build_has_the_network_but_no_token_and_can_make_a_module(tool, listener):
    pytest.importorskip("wasmtime")
    arguments = json.dumps({"action": "connect", "target": listener.getsockname()[1]})
    build = f"echo '{arguments}' | python probe.py && test -z \"$SLACK_BOT_TOKEN\" && cat source > made.wat"
    write_tool(tool, "made.wat", build, {"source": wasi_printing("made by the build")}, **MANIFEST)
    assert results_of(tool, probe("echo"))[0].text == "made by the build"
    listener.accept()[0].close()


@pytest.mark.slow
@pytest.mark.parametrize("runtime", ["podman"])
def test_an_image_that_was_removed_is_built_again(tool):
    results_of(tool, probe("echo"))
    images = subprocess.check_output(["podman", "images", "--format={{.Repository}}:{{.Tag}}"], text=True)
    subprocess.run(["podman", "rmi", *(i for i in images.split() if "notebound-tool" in i)], check=True)
    assert results_of(tool, probe("echo", "back"))[0].text == "back"


@pytest.mark.parametrize("runtime", ["bubblewrap"])
def test_the_user_is_told_once_what_the_runtime_cannot_enforce(tool):
    agent, records = agent_with(tool, probe("echo", "a"), probe("echo", "b"))
    agent.run("Try it.")
    assert sum(isinstance(r, ToolProgress) and "not the total" in r.text for r in records) == 1


def test_a_bubblewrap_without_size_runs_the_tool_and_says_what_it_cannot_limit(tmp_path, monkeypatch):
    use_bubblewrap()
    (older := tmp_path / "bin" / "bwrap").parent.mkdir()
    refusal = (
        'for word; do case $word in --size|--disable-userns) echo "Unknown option" >&2; exit 1; esac; done'
    )
    older.write_text(f'#!/bin/sh\n{refusal}\nexec {shutil.which("bwrap")} "$@"\n')
    older.chmod(0o755)
    monkeypatch.setenv("PATH", str(older.parent), prepend=":")
    agent, records = agent_with(str(write_tool(tmp_path / "tool", "echo ran", auth=None)), probe("echo"))
    agent.run("Try it.")
    assert [record.text for record in records if isinstance(record, ToolOk)] == ["ran"]
    assert any("Before version 0.7" in record.text for record in records if isinstance(record, ToolProgress))
