"""What release 0.1.0 stored when its commands and its app were run. Every later release must open it.

Only the tokens were replaced, and the folder's path, which stands as `<here>`.
"""

import json
import shutil
from pathlib import Path

import openpyxl
import pytest
from support.app import running_app
from support.sessions import events, journal, note_lines

from notebound import Agent
from notebound.base.config.settings import Secrets, Settings
from notebound.documents.library.records import short_hash
from notebound.outside.signin.accounts import Account


@pytest.fixture
def here(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("release-0.1.0"), tmp_path, dirs_exist_ok=True)
    for path in tmp_path.rglob("*.json*"):
        if path.is_file():
            path.write_bytes(path.read_bytes().replace(b"<here>", json.dumps(str(tmp_path))[1:-1].encode()))
    for cell in list(tmp_path.glob("**/*.sessions/*")):  # The release named each after its document's path.
        (start,), (indexed,) = events(cell, "start"), events(cell, "indexed")
        name = start["options"]["scope"][0]
        file = next(tmp_path.glob(f"**/{name}"))
        key = (start["question"], 1, [("folder", str(file)), ("meaning", "off")], indexed["fingerprint"])
        cell.rename(cell.with_name(short_hash(ascii(key))))
    (grid,) = tmp_path.glob("home/grids/*.jsonl")
    name = short_hash(ascii((str(tmp_path / "documents"), str(tmp_path / "home/dropped"))))
    for path in list(grid.parent.iterdir()):
        path.rename(path.with_name(path.name.replace(grid.stem, name)))
    monkeypatch.setenv("NOTEBOUND_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def journals(folder):
    return {path: journal(path.parent) for path in folder.rglob("journal.jsonl")}


def test_the_stopped_session_resumes_with_its_notes(here):
    notes = note_lines(here / "session")
    answer = Agent.open(here / "session").run()
    assert [citation.source for citation in answer.citations] == ["barn.txt", "mill.txt"]
    assert note_lines(here / "session")[: len(notes)] == notes


def test_the_grid_is_written_again_with_no_cell_asked_again(here, cli):
    before = journals(here)
    command = ["grid", "questions.txt", "--folder", "documents", "--output", "grid.xlsx", "--meaning", "off"]
    status, _, said = cli(*command)
    assert (status, journals(here)) == (0, before), said
    cells = str(list(openpyxl.load_workbook("grid.xlsx").active.values))
    assert "250 euros" in cells and "700 euros" in cells


def test_the_app_has_its_folders_its_conversation_and_its_grid(here):
    before = journals(here)
    with running_app() as app:
        assert (app.read()["folders"], app.read()["dropped"]) == ([str(here / "documents")], ["shed.txt"])
        latest, _ = app.call("sessions/list")
        assert latest["title"] == "The shed"
        assert "May 2031" in str(app.ended(latest["id"])["told"])
        (grid,) = app.call("grid/list")
        assert "2,100 euros" in str(app.filled(grid["id"])["cells"])
        assert app.call("grid/start", questions="How much is the deposit?") == grid["id"]
        assert "2,100 euros" in str(app.filled(grid["id"])["cells"])
    assert journals(here) == before


def test_the_settings_the_secret_and_the_sign_in_open(here):
    url = Settings().all()["mcpServers"]["wiki"]["url"]
    assert Settings().get("workspace", str, "") == "project"
    assert Secrets().get("TIDES_API_KEY") == "not-a-real-key"
    assert Account(url, "wiki").grant().refresh_token == "not-a-real-refresh-token"
