"""Files as earlier versions stored them. They are never made again: every later version must open these.

format-1 is from the first release. format-1-later has the fields that the format has gained since: several
folders, scopes, values, sections, units, sums, references and images.
"""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from support.sessions import events, journal, note_lines

from notebound import Agent
from notebound.base.config.settings import Secrets, Settings
from notebound.models.hosted.endpoint import find_endpoint
from notebound.session.events import FORMAT, NAMES
from notebound.session.journal import JournalReader

STORED = Path(__file__).with_name("format-1")
LATER = Path(__file__).with_name("format-1-later")


def unpacked(stored, folder):
    """The journal names its documents by their full path, which stands as `<here>` in the stored copy."""
    shutil.copytree(stored, folder, dirs_exist_ok=True)
    path = folder / "session" / "journal.jsonl"
    path.write_bytes(path.read_bytes().replace(b"<here>", json.dumps(str(folder))[1:-1].encode()))
    return folder / "session"


@pytest.fixture
def session(tmp_path, home):
    shutil.copytree(STORED / "home", home, dirs_exist_ok=True)
    return unpacked(STORED, tmp_path)


def holds(found, stored):
    """Whether it has all that was stored. It may have more."""
    if isinstance(stored, dict):
        return all(name in found and holds(found[name], value) for name, value in stored.items())
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(holds, found, stored))
    return found == stored


@pytest.mark.parametrize("stored", [STORED, LATER], ids=["first", "later"])
def test_no_field_of_a_record_is_lost(stored, tmp_path):
    session = unpacked(stored, tmp_path)

    records = msgspec.to_builtins(list(JournalReader(session / "journal.jsonl")))

    assert [line for line, read in zip(journal(session), records, strict=True) if not holds(read, line)] == []


def test_the_session_resumes_with_its_notes_whole(session):
    notes, edits = note_lines(session), events(session, "notes_edited")

    answer = Agent.open(session).run()

    assert answer.status == "answered"
    assert [citation.source for citation in answer.citations] == ["bees.txt", "soil.txt", "water.txt"]
    assert "Ask about the waiting list" in answer.text
    assert note_lines(session)[: len(notes)] == notes
    assert (events(session, "notes_edited"), events(session, "notes_stale")) == (edits, [])


def test_only_continuing_a_session_raises_its_format_and_nothing_else_changes(session):
    before = journal(session)
    agent = Agent.open(session)
    assert (journal(session), before[0]["data"]["format"]) == (before, 1)

    agent.run()

    before[0]["data"]["format"] = FORMAT
    assert journal(session)[: len(before)] == before


def test_the_format_has_risen_if_the_events_differ_from_the_last_releases():
    """At a release, put its format and its digest here."""
    released_format, released_digest = 1, "03f9763ce440"
    kinds = msgspec.json.schema_components(NAMES)[1]
    fields = json.dumps({name: kind["properties"] for name, kind in kinds.items()}, sort_keys=True)
    digest = hashlib.sha256(fields.encode()).hexdigest()[:12]
    assert released_format + 1 == FORMAT or (FORMAT, digest) == (released_format, released_digest), digest


def test_the_later_session_resumes_in_its_third_turn(tmp_path):
    session = unpacked(LATER, tmp_path)
    notes = note_lines(session)

    answer = Agent.open(session).run()

    assert answer.status == "answered"
    assert (answer.citations[0].work, answer.citations[0].section) == ("Møe and Aas 2021, p. 2", "Results")
    assert note_lines(session)[: len(notes)] == notes
    assert events(session, "notes_edited", "notes_stale") == []


@pytest.mark.parametrize("command", ["replay", "notes", "context", "verify", "report"])
@pytest.mark.parametrize(
    ("stored", "source"), [(STORED, "bees.txt"), (LATER, "lease.md")], ids=["first", "later"]
)
def test_the_commands_open_the_session(stored, source, command, tmp_path):
    session = unpacked(stored, tmp_path)

    done = subprocess.run(
        [sys.executable, "-m", "notebound", command, session], capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr
    assert source in done.stdout + done.stderr


def test_the_settings_and_secrets_open(session):
    endpoint = find_endpoint("local")

    assert (endpoint.model, endpoint.entry.window, endpoint.entry.prices.output) == ("small", 8192, 2.0)
    assert Settings().get("approved", list[str], []) == ["send_mail"]
    assert Secrets().get("WEATHER_KEY") == "not-a-real-key"
