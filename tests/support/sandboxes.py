"""Tools to run in a sandbox, and what each runtime needs in order to run them with no registry."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
from contextlib import contextmanager
from pathlib import Path

import pytest

import notebound
from notebound import ScriptedModel, call
from notebound.base.config.settings import Settings
from notebound.session.events import Blocked, ToolError, ToolOk

# Each excess ends by itself, so that a limit that fails cannot harm the machine.
PROBE = """
import encodings.idna, json, os, socket, sys, time

def main():
    # In a component these are unbuffered, and Python then drops what a short write leaves over.
    sys.stdout, sys.stderr = (open(n, "w", 1, encoding="utf-8", closefd=False) for n in (1, 2))
    arguments = json.load(sys.stdin)
    action, target = arguments["action"], arguments.get("target")
    if action == "echo":
        print(target)
    elif action == "read":
        print(open(target).read())
    elif action == "write":
        print("was there" if os.path.exists(target) else "is new")
        open(target, "w").close()
    elif action == "environment":
        print(json.dumps(dict(os.environ)))
    elif action == "connect":
        with socket.socket() as connection:
            connection.connect(("127.0.0.1", int(target)))
        print("connected")
    elif action == "loop":
        if hasattr(os, "fork") and os.fork() == 0:
            os.setsid()
            os.execvp("sleep", ["sleep", target])
        end = time.monotonic() + 40
        while time.monotonic() < end:
            pass
    elif action == "sleep":
        time.sleep(40)
    elif action == "allocate":
        print(len([b"x" * 2**20 + bytes([n % 256]) for n in range(600)]))
    elif action == "flood":
        for _ in range(20_000):
            print("x" * 1000)
    elif action == "fail":
        print("noise\\n" * 2000 + target, file=sys.stderr, flush=True)
        sys.exit(1)
    sys.stdout.flush()

if __name__ == "__main__":
    main()
"""
SCHEMA = {
    "type": "object",
    "properties": {"action": {"type": "string"}, "target": {"type": "string"}},
    "required": ["action"],
}


def write_tool(folder, run="python probe.py", build=None, files=None, **fields):
    """A tool called probe. `fields` add to its manifest or replace parts of it."""
    folder.mkdir(parents=True, exist_ok=True)
    manifest = {
        "tool": {"name": "probe", "description": "Try something.", "inputSchema": SCHEMA},
        "language": "python",
        "entrypoint": {"run": run, "build": build},
    }
    for name, text in {
        "pocket.json": json.dumps(manifest | fields),
        "probe.py": PROBE,
        **(files or {}),
    }.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def wasi_printing(text):
    """A WASI module, in the text format, that prints `text`."""
    return f"""(module
      (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
      (memory (export "memory") 1)
      (data (i32.const 16) "{text}")
      (func (export "_start")
        (i32.store (i32.const 0) (i32.const 16))
        (i32.store (i32.const 4) (i32.const {len(text)}))
        (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))))"""


def write_wasi_tool(folder, module, **fields):
    return write_tool(folder, "tool.wat", files={"tool.wat": module}, **{"language": "wasm", **fields})


def probe(action, target=""):
    return call("probe", action=action, target=str(target))


def agent_with(source, *calls, **options):
    """An agent that makes the calls one by one, and the list that its records go to."""
    agent = notebound.Agent(model=ScriptedModel([*calls, "Done."]), tools=[str(source)], **options)
    records = []
    agent.subscribe(lambda record: records.append(record.data))
    return agent, records


def results_in(records):
    return [record for record in records if isinstance(record, ToolOk | ToolError | Blocked)]


def results_of(source, *calls, **options):
    """The calls' results, from a run that went on to its answer."""
    agent, records = agent_with(source, *calls, **options)
    assert agent.run("Try it.", fresh=True).status == "answered"
    return results_in(records)


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    command = ["git", *identity, "-C", str(folder), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit_all(folder):
    if not (folder / ".git").exists():
        git(folder, "init", "--initial-branch=main")
    git(folder, "add", ".")
    git(folder, "commit", "--message=Change the tool")
    return git(folder, "rev-parse", "HEAD")


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def use_bubblewrap():
    require("bwrap")
    if subprocess.run(["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]).returncode:
        pytest.skip("bubblewrap may not make namespaces here")
    Settings().set("sandbox_runtime", "bubblewrap")


@contextmanager
def private_podman(folder):
    """The environment for a Podman with a store of its own, whose python:3.11-slim is this machine's Python.

    Its settings are those that Podman needs inside another container or a small virtual machine.
    """
    (folder / "containers.conf").write_text(
        '[containers]\nnetns = "host"\ndefault_ulimits = ["nofile=1024:1024", "nproc=256:256"]\n'
        '[engine]\nruntime = "runc"\ncgroup_manager = "cgroupfs"\nevents_logger = "none"\n'
        f'tmp_dir = "{folder}/state"\n'
    )
    (folder / "storage.conf").write_text(
        f'[storage]\ndriver = "overlay"\ngraphroot = "{folder}/store"\nrunroot = "{folder}/run"\n'
        f'rootless_storage_path = "{folder}/store"\n'
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONTAINERS_CONF", str(folder / "containers.conf"))
        patch.setenv("CONTAINERS_STORAGE_CONF", str(folder / "storage.conf"))
        _write_python_root(folder / "root.tar")
        importing = [
            "podman",
            "import",
            "--change=ENV PATH=/bin",
            str(folder / "root.tar"),
            "python:3.11-slim",
        ]
        subprocess.run(importing, check=True, capture_output=True)
        (folder / "root.tar").unlink()
        try:
            yield
        finally:
            subprocess.run(["podman", "rmi", "--all", "--force"], check=True, capture_output=True)


def _write_python_root(path):
    python, library = Path(sys.executable).resolve(), Path(sysconfig.get_path("stdlib"))
    linked = [python, shutil.which("busybox"), *library.glob("lib-dynload/*.so")]
    listing = subprocess.run(["ldd", *map(str, linked)], capture_output=True, text=True).stdout
    unwanted = re.compile(r"/(site-packages|tests?|idlelib|ensurepip|config-[^/]*)$|\.opt-\d\.pyc$")
    with tarfile.open(path, "w", dereference=True) as root:
        for file in {str(python), *re.findall(r"(/\S+) \(0x", listing)}:
            root.add(file)
        root.add(library, filter=lambda member: None if unwanted.search(member.name) else member)
        root.add(shutil.which("busybox"), "bin/busybox")
        for name, target in {
            "python": str(python),
            **dict.fromkeys(("sh", "sleep", "cat"), "busybox"),
        }.items():
            link = tarfile.TarInfo(f"bin/{name}")
            link.type, link.linkname = tarfile.SYMTYPE, target
            root.addfile(link)
