"""What is the user's stays the user's: only they can read it, and what they delete leaves the disk."""

import os
import shutil
import sys
import time
from contextlib import suppress

import pytest
import tantivy
from support.app import running_app
from support.documents import make_pdf
from support.folders import write_files

from notebound.apps.conversation.catalog import typed_lately

WORD = "quillwort"
SECRET = f"The {WORD} account holds 9,000 euros."


def unpacked(data):
    """tantivy stores text as LZ4 blocks, each after its unpacked size, and then a table that is no block."""
    out, at = bytearray(), 0

    def length(short):
        nonlocal at
        more = short == 15
        while more:
            short, more, at = short + data[at], data[at] == 255, at + 1
        return short

    with suppress(IndexError):
        while True:
            end, at = len(out) + int.from_bytes(data[at : at + 4], "little"), at + 4
            while True:
                token, at = data[at], at + 1
                literals = length(token >> 4)
                out, at = out + data[at : at + literals], at + literals
                if len(out) >= end:
                    break
                back, at = int.from_bytes(data[at : at + 2], "little"), at + 2
                for _ in range(length(token & 15) + 4):
                    out.append(out[-back])
    return bytes(out)


def traces(*folders):
    """The files that hold the word: as it is, compressed, or among an index's terms."""
    found = set()
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        data = unpacked(path.read_bytes()) if path.suffix == ".store" else path.read_bytes()
        is_term = path.name == "meta.json" and tantivy.Index.open(str(path.parent)).searcher().doc_freq(
            "body", WORD
        )
        if is_term or WORD.encode() in data.lower():
            found.add(path)
    return found


@pytest.fixture
def files(tmp_path):
    """The word's letters come earlier in the text too, so that compression hides it."""
    texts = {"kept.txt": "A quill and some wort.", "secret.txt": f"quillwo llwort. {SECRET}"}
    folder = write_files(tmp_path / "files", texts | {"refs.bib": f"@book{{a, title={{{SECRET}}}}}"})
    make_pdf(folder / "secret.pdf", [SECRET])
    return folder


def delete_secrets(folder):
    for name in ("secret.txt", "secret.pdf", "refs.bib"):
        (folder / name).unlink()


def test_a_deleted_document_and_a_deleted_session_leave_no_word_behind(cli, files, docs, out, home, tmp_path):
    for choice in ([], ["--include", "secret.*"], ["--folder", docs], ["--no-ocr"]):
        cli("index", "--folder", files, *choice)
    for output in ([], ["--output", out], ["--output", out]):
        cli("run", f"What does the {WORD} account hold?", "--folder", files, *output)
    (home / "history").write_text(f"+{WORD}")
    assert {".store", ".json", ".jsonl", ".md", ".txt", ""} <= {path.suffix for path in traces(home, out)}

    delete_secrets(files)
    assert "kept.txt" in cli("search", "quill", "--folder", files, "--include", "kept.*")[1]
    assert cli("sessions", "delete", out, *(home / "sessions").iterdir())[0] == 0

    assert traces(home, tmp_path) == set()
    assert list(typed_lately()) == []


def test_words_that_are_edited_out_leave_too(cli, files, home):
    cli("index", "--folder", files)
    make_pdf(files / "secret.pdf", ["Nothing."])
    write_files(files, {"secret.txt": "Nothing.", "refs.bib": "@book{a, title={Nothing}}"})
    cli("search", "quill", "--folder", files)
    assert traces(home) == set()


def test_a_file_that_was_only_read_leaves_the_cache_once_it_is_deleted(cli, files, home):
    cli("read", files / "secret.pdf")
    cli("cache")
    assert traces(home)
    delete_secrets(files)
    cli("cache")
    assert traces(home) == set()


def test_an_abandoned_folders_text_expires_when_any_other_is_searched(cli, files, docs, home):
    cli("index", "--folder", files)
    shutil.rmtree(files)
    for days, is_kept in ((29, True), (31, False)):
        for path in home.rglob("*"):
            if not path.parent.name.startswith("index-"):
                os.utime(path, (time.time() - days * 86_400,) * 2)
        cli("search", "crane", "--folder", docs)
        assert bool(traces(home)) == is_kept


def test_one_command_lists_and_clears_the_cache(cli, files, docs, home):
    for folder in (files, docs):
        cli("index", "--folder", folder)
    assert f"4 files  {files}\n" in cli("cache")[1]
    assert cli("cache", "clear", files)[1].startswith("Cleared")
    assert (traces(home), f"6 files  {docs}\n" in cli("cache")[1]) == (set(), True)
    assert cli("cache", "clear", files)[1].startswith("There is nothing")
    cli("cache", "clear")
    assert list((home / "cache").iterdir()) == []


def test_deleting_a_session_names_all_that_it_keeps(cli, files, out, home):
    dropped = files.rename(home / "dropped")
    for question in ("Who wrote it?", "What does the account hold?"):
        cli("run", question, "--folder", dropped, "--output", out)
    assert list(typed_lately()) == ["What does the account hold?"]
    assert cli("sessions", "delete", out)[1].splitlines()[1:] == [
        f"Kept {out / 'earlier' / '1'}, an earlier session on another question",
        f"Kept {dropped}, the files that you dropped on the app",
    ]


def use_the_app(app):
    """Leaves the word wherever the app stores anything."""
    question = f"What does the {WORD} account hold?"
    app.drop("secret.txt", SECRET)
    app.read()
    app.call("documents/tick", names=["files/kept.txt"])
    session, _ = app.ask("What is kept?")
    app.drop("secret.txt", f"{SECRET} Corrected.", if_taken="replace", session=session)
    app.ask(question, session=session)
    app.call("notebook/keep", session=session, turn=1)
    app.call("typed", box="question", text=question, session=session)
    app.filled(grid := app.call("grid/start", questions=question))
    check = app.http.post(f"{app.api}/draft", params={"name": "draft.md"}, content=SECRET).json()
    assert app.until(lambda news: not news["summary"]["busy"], "check/watch", check=check)["summary"]["tally"]
    return session, grid, check


def test_what_is_deleted_in_the_app_leaves_no_word_behind(files, home):
    delete_secrets(files)
    with running_app(folder=files) as app:
        session, grid, check = use_the_app(app)
        assert {"app", "dropped", "sessions", "grids", "notebooks"} <= {
            path.relative_to(home).parts[0] for path in traces(home)
        }
        app.call("notebook/remove", entry=app.call("notebook/watch")["entries"][0]["id"])
        app.call("sessions/delete", session=session)
        app.call("grid/delete", grid=grid)
        app.call("check/delete", check=check)
        app.call("documents/delete", name="secret.txt")
    assert traces(home) == set()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_no_other_account_can_enter_what_the_app_stores(files, home):
    before = os.umask(0o022)
    try:
        with running_app(folder=files) as app:
            use_the_app(app)
    finally:
        os.umask(before)
    kept = [home / name for name in ("app", "dropped", "sessions", "grids", "notebooks")]
    assert [path for path in kept if path.stat().st_mode & 0o077] == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_no_other_account_can_read_what_is_kept_now_or_was_kept_before(cli, files, out, home, tmp_path):
    def open_to_others():
        def is_open(path):
            return all(each.stat().st_mode & 0o044 for each in (path, *path.parents) if each not in outer)

        outer = {tmp_path, *tmp_path.parents, home, *home.parents}
        kept = {*traces(home, out, shared), home / "recent.json"}
        return [path for path in kept if is_open(path)]

    shared, before = write_files(tmp_path / "shared", {"mine.txt": "Mine."}), os.umask(0o022)
    try:
        for output in ([], ["--output", out], ["--output", shared], ["--output", shared]):
            cli("run", "What does the account hold?", "--folder", files, *output)
    finally:
        os.umask(before)
    assert open_to_others() == []

    for path in (out, *out.rglob("*"), *shared.rglob("*"), *home.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    assert open_to_others()
    cli("sessions")
    assert (open_to_others(), (shared / "mine.txt").stat().st_mode & 0o777) == ([], 0o644)
