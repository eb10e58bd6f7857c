"""The app's calls, over a real loopback socket."""

import io
import json
import os
import queue
import zipfile
from pathlib import Path
from urllib.request import url2pathname

import openpyxl
import pytest
from support.app import running_app
from support.reports import notebound
from support.sessions import write_folder

from notebound.answering.neural.catalogue import FOR_QUESTIONS
from notebound.apps.conversation import catalog
from notebound.apps.servers.app import uploads
from notebound.apps.servers.app.server import Server
from notebound.base.config.settings import Settings
from notebound.models.scripted import call

CRANE = "The harbour crane lifts 62 tonnes at full reach."
QUESTION = "How much does the harbour crane lift?"


@pytest.fixture
def folder(tmp_path):
    files = {"crane.md": f"# Port\n\n{CRANE}\n", "ferry.txt": "Night ferries leave on Fridays."}
    return write_folder(tmp_path / "docs", files)


def test_only_the_page_with_the_token_gets_in():
    with running_app() as app:
        status = f"{app.api}/status"
        strangers = [
            app.origin,
            f"{app.origin}/?token=é",
            f"{app.origin}/main.js",
            f"{app.origin}/api/status",
        ]
        assert [app.http.get(url).status_code for url in strangers] == [401] * 4
        assert app.http.post(status, json={}, headers={"Host": "other.test"}).status_code == 403
        assert app.http.post(status, json={}, headers={"Origin": "http://other.test"}).status_code == 403
        assert app.http.post(status, json={}, headers={"Origin": app.origin}).status_code == 200
        assert app.http.get(status).status_code == 405
        assert "default-src 'none'" in app.http.get(app.address).headers["Content-Security-Policy"]
        assert "Reload the page" in app.call("talk/ask", text=5)["error"]


def test_an_answer_leads_to_its_marked_quote_and_to_no_file_outside(folder, tmp_path):
    (tmp_path / "private.txt").write_text("Not for the page.")
    (folder / "link.txt").symlink_to(tmp_path / "private.txt")
    with running_app(folder=folder) as app:
        session, answer = app.ask(QUESTION)
        cited = {key: answer["first"][key] for key in ("source", "quote", "line")}
        assert app.call("source/show", session=session, **cited)["blocks"] == [
            {"level": 1, "text": ["Port", "", ""]},
            {"text": ["", CRANE, ""]},
        ]
        for name in ("../private.txt", str(tmp_path / "private.txt"), "link.txt"):
            for within in ("", session):
                assert app.call("source/show", source=name, session=within).keys() == {"error"}
        (folder / "crane.md").write_text("The crane was sold.")
        assert app.call("source/show", session=session, **cited)["quoted"] == []


def test_ticked_documents_narrow_a_question_until_they_are_cleared(folder):
    with running_app(folder=folder) as app:
        session, narrowed = app.ask(QUESTION, scope=["ferry.txt"])
        _, cleared = app.ask(QUESTION, session=session)

    assert (narrowed["verdict"], cleared["first"]["quote"]) == ("not_found", CRANE)


def test_a_conversation_is_renamed_found_downloaded_and_deleted(folder):
    with running_app(folder=folder) as app:
        session, _ = app.ask(QUESTION)
    with running_app() as app:
        assert app.call("source/show", session=session, source="crane.md", quote=CRANE)["quoted"] == [1]
        app.call("sessions/rename", session=session, title="Lifting")
        assert [row["title"] for row in app.call("sessions/list", words="62 TONNES")] == ["Lifting"]
        assert app.call("sessions/list", words="zebra") == []
        assert "[^1]: crane.md, line 3" in app.get("answer", session=session, ending=".md").text
        sent = zipfile.ZipFile(
            io.BytesIO(app.get("answer", session=session, ending=".md", documents=True).content)
        )
        assert sent.namelist() == ["answer.md", "documents/crane.md"]
        assert b"](documents/crane.md)" in sent.read("answer.md")
        assert app.get("answer", session=session, ending=".docx").content.startswith(b"PK")
        (kept,) = catalog.known_sessions()
        app.call("sessions/delete", session=session)

    assert not kept.exists()


@pytest.mark.slow
def test_an_edit_during_a_run_keeps_the_notes_of_both(folder, office, serve):
    noting = call("add_note", text="62 tonnes", source="crane.md", quote=CRANE)
    serve([call("add_note", text="Plan: look."), call("hold"), noting, "It lifts 62 tonnes [n2]."])
    with running_app(folder=folder, model="openai:test", tools=[str(office.folder / "office.py")]) as app:
        session = app.call("talk/ask", text=QUESTION)
        (plan,) = app.until(bool, "notes/read", session=session)
        app.call("notes/change", session=session, line=plan["line"], text="Plan: look twice.")
        office.release()
        app.ended(session)
        late = app.call("notes/change", session=session, line=plan["line"], text="From a second tab.")

        assert "changed elsewhere" in late["error"]
        assert [note["text"] for note in app.call("notes/read", session=session)] == [
            "Plan: look twice.",
            "62 tonnes",
        ]


def test_a_stopped_grid_is_downloaded_whole_with_no_private_path(folder, tmp_path):
    with running_app(folder=folder) as app:
        app.call("grid/start", questions="\n".join(QUESTION + "?" * number for number in range(12)))
        app.until(lambda news: news["cells"], "grid/watch")
        app.call("grid/stop")
        done = len(app.until(lambda news: not news["busy"], "grid/watch")["cells"])
        texts = [app.get("grid", ending=ending).text for ending in (".csv", ".jsonl")]
        sent = zipfile.ZipFile(io.BytesIO(app.get("grid", ending=".xlsx", documents=True).content))

    sheet = openpyxl.load_workbook(sent.open("grid.xlsx")).active
    cells = [cell for row in sheet.values for cell in row]
    assert (
        len(cells) == 3 * 13
        and cells.count("Not asked yet") == texts[0].count("not asked yet") == 24 - done > 0
    )
    links = [cell.hyperlink.target.replace("\\", "/") for cell in sheet["A"] if cell.hyperlink]
    assert links and links == sent.namelist()[1:]
    assert tmp_path.name not in "".join(texts)


@pytest.mark.slow
def test_the_browser_is_given_a_private_file_and_not_the_token(monkeypatch):
    opened = queue.Queue()

    def run(server):
        page = Path(url2pathname((address := opened.get(timeout=20)).removeprefix("file://")))
        assert server.address in page.read_text() and server.address[-20:] not in address
        assert os.name == "nt" or not page.parent.stat().st_mode & 0o077
        opened.put(page)
        server._socket.close()

    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr(Server, "run", run)
    assert notebound("app")[0] == 0
    assert not opened.get_nowait().exists()


def test_a_dropped_file_replaces_none_and_stays_in_its_folder(monkeypatch):
    monkeypatch.setattr(uploads, "FILE_BYTES", 100)
    with running_app() as app:

        def drop(name, content):
            return app.http.post(f"{app.api}/upload", params={"name": name}, content=content).json()

        for name, content in [("a.txt", "First."), ("../a.txt", "Second."), ("a.txt", "First.")]:
            folder = drop(name, content)
        assert "over the limit" in drop("large.txt", "x" * 101)["error"]
        app.call("folders/add", folder=f'"{folder}"')
        app.read()
    with running_app() as again:
        assert again.call("documents/list")["names"] == ["a (2).txt", "a.txt"]


@pytest.mark.slow
def test_a_model_is_tested_and_its_key_is_stored_and_never_sent_back(home, serve):
    serve(["OK", call("look_up", word="heron"), "A bird."])
    with running_app() as app:
        app.call("model/choose", name="openai:test", key="sk-only-for-this-test")
        facts, findings = app.call("model/describe"), app.call("model/test")
        assert "names no model" in app.call("model/choose", name="openai:")["error"]

    assert (findings[-1]["subject"], findings[-1]["verdict"]) == ("tool calling", "ok")
    assert (facts["has_key"], "sk-only" in json.dumps([facts, findings])) == (True, False)
    assert "sk-only-for-this-test" in (home / "secrets.json").read_text()


def test_the_small_models_are_offered_until_answered_and_a_failed_fetch_says_why(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTEBOUND_MODELS", str(tmp_path / "models"))
    Settings().set("small_models", dict.fromkeys(FOR_QUESTIONS, str(tmp_path)))
    with running_app(meaning="auto") as unanswered:
        assert unanswered.read()["small_models"]["offered"]
    with running_app(meaning="auto") as app:
        assert app.read()["small_models"]["offered"]
        app.call("model/small", fetch=True)
        status = app.until(lambda status: not status["small_models"]["fetching"], "status")
        assert "has no config.json" in status["small_models"]["failure"]
    with running_app(meaning="auto") as again:
        assert not again.read()["small_models"]["offered"]
