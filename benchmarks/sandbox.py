"""What a warm sandboxed call costs, beside the bare runtime running the same program.

    python benchmarks/sandbox.py

Our time runs from the model's reply to the journalled result: the schema check, the gate, the journal, the
check for changed files and the limits are all in it. Bare calls alternate with ours, so both meet the same
load. It needs the test extra, and pulls no image: Podman gets one made from this machine's Python.
"""

import argparse
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import pydantic_monty
import wasmtime

from notebound import Agent, Context, Record, ScriptedModel
from notebound.base.config.settings import Settings
from notebound.models.scripted import Reply

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.sandboxes import private_podman, probe, wasi_printing, write_tool, write_wasi_tool

ECHO = "import json, sys; print(json.load(sys.stdin)['target'])"
STDIN = b'{"action": "echo", "target": "ok"}'
WARM_UP = 2


def compare(name: str, bare: Callable[[], str], calls: int, tool: Path | None = None) -> str:
    """A row of the table. With no tool, it is for a step of code."""
    bare_times: list[float] = []
    our_times: list[float] = []
    replied = 0.0

    def step(_: Context) -> Reply:
        nonlocal replied
        began = time.perf_counter()
        assert bare().strip() == "ok"
        replied = time.perf_counter()
        bare_times.append(replied - began)
        number = len(bare_times)  # A model that repeats one call is stopped.
        return probe(f"echo {number}", "ok") if tool else f"```python\nn = {number}\n'ok'\n```"

    def watch(record: Record) -> None:
        if record.event in ("tool_ok", "tool_error"):
            our_times.append(time.perf_counter() - replied)
            assert record.data.text.strip() == "ok", record.data.text

    steps = calls + WARM_UP
    model = ScriptedModel([step] * steps)
    agent = Agent(model=model, tools=[tool] if tool else [], code=not tool, max_steps=steps)
    agent.subscribe(watch)
    agent.run(f"Time {name}.")
    assert len(our_times) == steps
    alone, ours = (statistics.median(times[WARM_UP:]) * 1000 for times in (bare_times, our_times))
    return f"| {name} | {alone:.1f} | {ours:.1f} | {ours - alone:+.1f} | {ours / alone:.2f} |"


def printed_by(folder: Path, *command: str) -> Callable[[], str]:
    return lambda: subprocess.run(
        command, input=STDIN, capture_output=True, check=True, cwd=folder
    ).stdout.decode()


def bubblewrap(scratch: Path, calls: int) -> str:
    Settings().set("sandbox_runtime", "bubblewrap")
    tool = write_tool(scratch / "python", "python echo.py", files={"echo.py": ECHO})
    venv.create(scratch / "env", symlinks=True)
    python = str(scratch / "env" / "bin" / "python")
    bare = printed_by(scratch, "bwrap", "--unshare-all", "--ro-bind", "/", "/", python, str(tool / "echo.py"))
    return compare("bubblewrap, Python", bare, calls, tool)


def podman(scratch: Path, calls: int) -> str:
    Settings().set("sandbox_runtime", "podman")
    tool = write_tool(scratch / "python", "python echo.py", files={"echo.py": ECHO})
    bare = printed_by(
        scratch, "podman", "run", "--rm", "-i", "--network=none", "python:3.11-slim", "python", "-c", ECHO
    )
    (scratch / "podman").mkdir()
    with private_podman(scratch / "podman"):
        return compare("Podman, Python", bare, calls, tool)


def wasi(scratch: Path, calls: int) -> str:
    engine = wasmtime.Engine()
    module = wasmtime.Module(engine, wasi_printing("ok"))
    linker = wasmtime.Linker(engine)
    linker.define_wasi()

    def bare() -> str:
        store, config, printed = wasmtime.Store(engine), wasmtime.WasiConfig(), bytearray()
        config.stdout_custom = printed.extend
        store.set_wasi(config)
        linker.instantiate(store, module).exports(store)["_start"](store)
        return printed.decode()

    return compare(
        "wasmtime, a small module", bare, calls, write_wasi_tool(scratch / "wasi", wasi_printing("ok"))
    )


def code(_: Path, calls: int) -> str:
    with ExitStack() as stack:
        session = stack.enter_context(stack.enter_context(pydantic_monty.Monty()).checkout())
        return compare("Monty, a step of code", lambda: session.feed_run("n = 1\n'ok'"), calls)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--calls", type=int, default=30)
    calls = parser.parse_args().calls
    machine = f"{os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"
    print(f"Medians of {calls} calls; {machine}.\n")
    print("| Runtime | Bare, ms | Ours, ms | More, ms | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NOTEBOUND_HOME"] = scratch
        for row, program in ((podman, "podman"), (bubblewrap, "bwrap"), (wasi, None), (code, None)):
            missing = program and not shutil.which(program)
            print(
                f"| {program} is not installed | | | | |" if missing else row(Path(scratch), calls),
                flush=True,
            )


if __name__ == "__main__":
    main()
