"""Fixtures for driving the front ends."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest
from support.server import Server

from notebound.apps.cli.main import main

TOOLS = '''
import os
import time
from pathlib import Path

import notebound

HERE = Path(__file__).parent
print("printed while loading")


@notebound.tool(read_only=False)
def post(text: str) -> str:
    """Post a letter."""
    with (HERE / "posted.txt").open("a") as file:
        print(text, file=file)
    return "Posted."


def hold() -> str:
    """Wait to be released."""
    while not (HERE / "release").exists():
        time.sleep(0.01)
    return "Released."


def chatter() -> str:
    """Use the standard streams in every way."""
    print("printed by a tool")
    os.write(1, b"written by a tool\\n")
    return f"Read {os.read(0, 100)}."


def name_it(run_context) -> object:
    """Ask for a name."""
    return run_context.replies.get("name") or notebound.PauseForInput({"name": "Which name?"})
'''
VAULT = '''
import notebound


@notebound.tool(secrets=["VAULT_CODE"])
def vault(run_context) -> str:
    """Open the vault."""
    return f"The code has {len(run_context.get_secret('VAULT_CODE'))} characters."
'''


@dataclass
class Office:
    """A file of tools, and the traces that they leave."""

    folder: Path

    @property
    def options(self):
        return ["--workspace", "none", "--model", "openai:test", "--tool", self.folder / "office.py"]

    @property
    def vault(self):
        return ["--tool", self.folder / "vault.py"]

    @property
    def posted(self):
        path = self.folder / "posted.txt"
        return path.read_text().splitlines() if path.exists() else []

    def release(self):
        (self.folder / "release").touch()


@pytest.fixture
def office(tmp_path):
    (folder := tmp_path / "office").mkdir()
    (folder / "office.py").write_text(TOOLS)
    (folder / "vault.py").write_text(VAULT)
    return Office(folder)


@pytest.fixture
def serve(monkeypatch):
    """Starts a model server with this script, for `--model openai:test` in any process."""
    with ExitStack() as stack:

        def start(script):
            server = stack.enter_context(Server(script))
            monkeypatch.setenv("OPENAI_BASE_URL", server.url)
            return server

        yield start


@pytest.fixture
def cli(capsys):
    """Runs a command in this process. Gives its status, stdout and stderr."""
    return lambda *words: (main([str(word) for word in words]), *capsys.readouterr())
