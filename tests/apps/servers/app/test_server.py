"""The app's calls, over a real loopback socket."""

import io
import json
import os
import queue
import re
import zipfile
from pathlib import Path
from urllib.request import url2pathname

import openpyxl
import pytest
from support.app import running_app
from support.reports import notebound
from support.server import Server as ModelServer
from support.sessions import write_folder

from notebound.answering.neural.catalogue import FOR_QUESTIONS
from notebound.apps.conversation import catalog
from notebound.apps.servers.app import dropped
from notebound.apps.servers.app.server import Server
from notebound.apps.servers.app.wording import for_the_page
from notebound.base.config.settings import Settings
from notebound.models.hosted.advice import advice
from notebound.models.hosted.endpoint import ModelEntry, endpoint_of
from notebound.models.hosted.failures import Failure, Unreachable
from notebound.models.scripted import call

CRANE = "The harbour crane lifts 62 tonnes at full reach."
QUESTION = "How much does the harbour crane lift?"
KEY = "sk-only-for-this-test"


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
        sought = cited | {"within": f"session:{session}"}
        blocks = app.call("source/show", sought=sought)["blocks"]
        assert [block["text"] for block in blocks] == [[["Port", None]], [[CRANE, 0]]]
        for name in ("../private.txt", str(tmp_path / "private.txt"), "link.txt"):
            for within in ("", sought["within"], "notebook:"):
                assert app.call("source/show", sought={"source": name, "within": within}).keys() == {"error"}
        (folder / "crane.md").write_text("The crane was sold.")
        assert app.call("source/show", sought=sought)["quoted"] == []


def test_ticked_documents_narrow_a_question_until_they_are_cleared(folder):
    with running_app(folder=folder) as app:
        app.call("documents/tick", names=["ferry.txt"])
        session, narrowed = app.ask(QUESTION)
        app.call("talk/clear", session=session)
    with running_app(folder=folder) as app:
        assert app.ended(session)["scope"]["names"] == []
        _, cleared = app.ask(QUESTION, session=session)

    assert (narrowed["verdict"], cleared["first"]["quote"]) == ("not_found", CRANE)


def test_a_ticked_document_from_another_folder_joins_the_conversation(folder, tmp_path):
    other = write_folder(tmp_path / "other", {"new.md": "The harbour crane lifts 80 tonnes at full reach."})
    with running_app(folder=folder) as app:
        session, _ = app.ask("When do night ferries leave?")
        app.call("folders/add", folder=str(other))
        app.call("documents/tick", names=["other/new.md"])
        assert app.ended(session)["scope"]["names"] == ["new.md"]
        assert "80 tonnes" in app.ask(QUESTION, session=session)[1]["first"]["quote"]


def test_a_conversation_is_renamed_found_downloaded_and_deleted(folder):
    with running_app(folder=folder) as app:
        session, _ = app.ask(QUESTION)
    with running_app() as app:
        sought = {"source": "crane.md", "quote": CRANE, "within": f"session:{session}"}
        assert app.call("source/show", sought=sought)["quoted"] == [1]
        app.call("sessions/rename", session=session, title='Lifting: "ü"/../')
        assert [row["id"] for row in app.call("sessions/list", words="62 TONNES lifting")] == [session]
        assert app.call("sessions/list", words="zebra") == []
        assert "[^1]: crane.md, line 3" in app.get("answer", session=session, ending=".md").text
        zipped = app.get("answer", session=session, ending=".md", documents=True).content
        sent = zipfile.ZipFile(io.BytesIO(zipped))
        assert sent.namelist() == ["Lifting ü.md", "documents/crane.md"]
        assert b"](documents/crane.md)" in sent.read("Lifting ü.md")
        assert app.get("answer", session=session, ending=".docx").content.startswith(b"PK")
        assert ".bib" not in app.call("sessions/formats", session=session)
        (kept,) = catalog.known_sessions()
        app.call("sessions/delete", session=session)

    assert not kept.exists()


def test_searching_the_history_again_reads_no_journal_again(folder, home):
    with running_app(folder=folder) as app:
        first = home / "sessions" / app.ask(QUESTION)[0]
        for number in range(2100):
            (copy := first.with_name(f"copy-{number}")).mkdir()
            os.link(first / "journal.jsonl", copy / "journal.jsonl")
        assert len(app.call("sessions/list", words="tonnes", most=3000)) == 2101
        before = (journal := first / "journal.jsonl").stat()
        journal.write_bytes(b"?" * before.st_size)
        os.utime(journal, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert len(app.call("sessions/list", words="tonnes", most=3000)) == 2101


@pytest.mark.slow
def test_an_edit_during_a_run_keeps_the_notes_of_both(folder, office, serve):
    noting = call("add_note", text="62 tonnes", source="crane.md", quote=CRANE)
    serve([call("add_note", text="Plan: look."), call("hold"), noting, "It lifts 62 tonnes [n2]."])
    with running_app(folder=folder, model="openai:test", tools=[str(office.folder / "office.py")]) as app:
        session = app.call("talk/ask", text=QUESTION)
        (plan,) = app.until(lambda read: read["notes"], "notes/read", session=session)["notes"]
        app.call("notes/change", session=session, line=plan["line"], text="Plan: look twice.")
        office.release()
        app.ended(session)
        late = app.call("notes/change", session=session, line=plan["line"], text="From a second tab.")

        assert "changed elsewhere" in late["error"]
        assert [note["text"] for note in app.call("notes/read", session=session)["notes"]] == [
            "Plan: look twice.",
            "62 tonnes",
        ]


def test_a_quote_that_is_edited_in_the_notebook_is_looked_for_again(folder):
    with running_app(folder=folder) as app:
        app.call("notebook/keep", session=app.ask(QUESTION)[0], turn=0)
        for old, new, is_doubted in (("How much", "What", False), ("62 tonnes at", "99 tonnes at", True)):
            (entry,) = app.call("notebook/watch")["entries"]
            app.call("notebook/edit", entry=entry["id"], markdown=entry["markdown"].replace(old, new))
            assert ("the quote is gone" in str(app.call("notebook/outdated"))) == is_doubted


def test_a_stopped_grid_is_downloaded_whole_with_no_private_path(folder, tmp_path):
    with running_app(folder=folder) as app:
        questions = "\n".join(QUESTION + "?" * number for number in range(60))
        grid = app.call("grid/start", questions=questions)
        app.until(lambda news: "tonnes" in str(news["cells"]), "grid/watch", grid=grid)
        app.call("grid/stop")
        done = len(app.filled(grid)["cells"])
    with running_app() as app:
        texts = [app.get("grid", grid=grid, ending=ending).text for ending in (".csv", ".jsonl")]
        sent = zipfile.ZipFile(io.BytesIO(app.get("grid", grid=grid, ending=".xlsx", documents=True).content))

    sheet = openpyxl.load_workbook(sent.open("How much does the harbour crane lift.xlsx")).active
    cells = [cell for row in sheet.values for cell in row]
    assert (
        len(cells) == 3 * 61
        and cells.count("Not asked yet") == texts[0].count("not asked yet") == 120 - done > 0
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


def test_a_dropped_file_replaces_none_unasked_and_stays_in_its_folder(monkeypatch, home):
    monkeypatch.setattr(dropped, "FILE_BYTES", 100)
    with running_app() as app:
        names = [
            app.drop(*each) for each in [("a.txt", "First."), ("../a.txt", "Second."), ("a.txt", "First.")]
        ]
        assert names == ["a.txt", None, "a.txt"]
        assert app.drop("../a.txt", "Second.", if_taken="keep_both") == "a (2).txt"
        assert "over the limit" in app.drop("large.txt", "x" * 101)["error"]
        assert "cannot be read" in app.drop("a.txt", " ", if_taken="replace")["error"]
    with running_app() as again:
        assert again.call("documents/list")["names"] == ["a (2).txt", "a.txt"]
    assert (home / "dropped/a.txt").read_text() == "First."


@pytest.mark.slow
def test_a_model_is_tested_and_its_key_is_stored_and_never_sent_back(home, serve):
    serve(["OK", call("look_up", word="heron"), "A bird."])
    with running_app() as app:
        app.call("model/choose", wanted=(wanted := {"provider": "openai", "model": "test"}), key=KEY)
        told = [app.call("model/chosen"), app.call("model/describe", wanted=wanted), app.call("model/test")]
        assert "model's name" in app.call("model/choose", wanted={"provider": "openai"})["error"]

    assert (told[2][-1]["subject"], told[2][-1]["verdict"]) == ("tool calling", "ok")
    assert (told[1]["key"], "sk-only" in json.dumps(told)) == ("stored", False)
    assert KEY in (home / "secrets.json").read_text()


def test_a_key_that_was_typed_for_one_address_serves_its_models_and_no_other_address():
    def own(address, model):
        return {"provider": "", "address": address, "model": model}

    with running_app() as app, ModelServer() as one, ModelServer() as other:
        app.call("model/choose", wanted=own(f"127.0.0.1:{one.port}", "small"), key=KEY)
        asked = [own(f"{one.url}/chat/completions", "large"), own(other.url, "small")]
        assert [app.call("model/describe", wanted=each)["key"] for each in asked] == ["stored", "none"]
        assert app.call("model/chosen")["wanted"] == own(one.url, "small") | {"window": None}
        for address in ("", "ftp://x", "http://[", "me:secret@127.0.0.1:1"):
            assert "error" in app.call("model/choose", wanted=own(address, "small"))


@pytest.mark.parametrize("status", [400, 401, 402, 403, 404, 429, 500])
def test_no_advice_about_a_model_names_a_flag_or_a_command(status):
    endpoint = endpoint_of("own", ModelEntry("small", "http://127.0.0.1:1/v1"))
    for failure in (Failure("no", status), Unreachable("refused", "", lasting=False)):
        assert not re.search(r"--\w|`notebound|base_url", for_the_page(advice(endpoint, failure, "no")))


def test_the_small_models_are_offered_until_answered_and_a_failed_fetch_says_why(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTEBOUND_MODELS", str(tmp_path / "models"))
    Settings().set("small_models", dict.fromkeys(FOR_QUESTIONS, str(tmp_path)))
    with running_app(meaning="auto") as unanswered:
        assert unanswered.call("status")["small_models"]["offered"]
    with running_app(meaning="auto") as app:
        assert app.call("status")["small_models"]["offered"]
        app.call("model/small", fetch=True)
        status = app.until(lambda status: status["small_models"]["fetched"] is None, "status")
        assert "has no config.json" in status["small_models"]["failure"]
    with running_app(meaning="auto") as again:
        assert not again.call("status")["small_models"]["offered"]
