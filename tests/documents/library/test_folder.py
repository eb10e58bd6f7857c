import json
import os
import sys
import unicodedata
from contextlib import nullcontext
from unittest.mock import Mock

import pytest
from support.folders import reasons, write_files

from notebound.documents.library import Library, Unreadable
from notebound.errors import UsageError

START = json.dumps({"seq": 1, "time": "2026-01-01T00:00:00Z", "event": "start", "data": {"format": 1}}) + "\n"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes and free file names")


def assert_left_out(library, *sources):
    for source in sources:
        assert source not in library.files()
        assert source not in library.digests()
        with pytest.raises(Unreadable):
            library.document(source)


def test_what_was_never_a_document_is_neither_indexed_nor_readable(tmp_path):
    never = [".env", ".git/config", "a/node_modules/x/readme.md", "~$report.docx", "venv/lib/x.py"]
    write_files(tmp_path, dict.fromkeys([*never, "venv/pyvenv.cfg", "a/kept.TXT"], "zebra"))
    library = Library(tmp_path)
    assert [passage.source for passage in library.search("zebra")] == ["a/kept.TXT"]
    assert_left_out(library, *never, "a/../.env", str(tmp_path / ".env"))
    assert library.skipped() == []
    assert reasons(library.ignored()) == {
        ".env": "hidden",
        ".git/": "hidden",
        "a/node_modules/": "installed packages",
        "venv/": "installed packages",
        "~$report.docx": "an Office lock file",
    }


@posix_only
def test_links_and_pipes_are_named_and_never_followed(tmp_path):
    write_files(tmp_path, {"outside.txt": "secret", "docs/real.txt": "open", "docs/.env": "secret"})
    folder = tmp_path / "docs"
    links = {"out.txt": "../outside.txt", "up": "..", "loop": "loop", "here": ".", "broken.txt": "gone.txt"}
    for name, target in {**links, "same.txt": "real.txt", "env.txt": ".env"}.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.txt")
    os.mkfifo(folder / "journal.jsonl")
    os.mkfifo(folder / ".gitignore")
    library = Library(folder)
    assert library.files() == ["real.txt"]
    assert reasons(library.skipped()) == {
        "broken.txt": "a link to what cannot be read: no such file in the folder",
        "env.txt": "a link to what cannot be read: hidden",
        "journal.jsonl": "not an ordinary file",
        "loop": "a link to what cannot be read: a loop of links",
        "out.txt": "a link to what cannot be read: outside the folder",
        "pipe.txt": "not an ordinary file",
        "up": "a link to what cannot be read: outside the folder",
    }
    assert_left_out(library, *links, "env.txt", "pipe.txt", "up/outside.txt", "../outside.txt", "a\0b", "")
    assert library.document("same.txt").text == "open"


def test_session_folders_and_the_cache_are_not_documents(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTEBOUND_HOME", str(tmp_path / "home"))
    write_files(
        tmp_path,
        {
            "output/notes.md": "ours",
            "old/journal.jsonl": START,
            "old/notes.md": "ours",
            "home/settings.toml": "ours",
            "diary/journal.jsonl": '{"event": "start"}\n',
            "diary/notes.md": "theirs",
        },
    )
    library = Library(tmp_path, ignore=[tmp_path / "output"])
    library.refresh()
    library.refresh()
    assert library.files() == ["diary/journal.jsonl", "diary/notes.md"]
    assert_left_out(library, "output/notes.md", "old/notes.md", "home/settings.toml")


def test_a_gitignore_counts_inside_the_folder_and_not_above_it(tmp_path):
    write_files(
        tmp_path,
        {
            ".gitignore": "*\n",
            "docs/.gitignore": "\ufeff*.log\r\nbuild/\r\n/top.txt\r\n!\r\nbad\\\r\n",
            "docs/sub/.gitignore": "!keep.log\n",
            **{f"docs/{name}": "text" for name in ("a.log", "top.txt", "build/x.txt", "sub/b.log")},
            **{f"docs/{name}": "text" for name in ("a.txt", "sub/top.txt", "sub/keep.log")},
        },
    )
    library = Library(tmp_path / "docs")
    assert library.files() == ["a.txt", "sub/keep.log", "sub/top.txt"]
    assert reasons(library.skipped()) == dict.fromkeys(
        ["a.log", "build/", "sub/b.log", "top.txt"], "listed in .gitignore"
    )
    assert_left_out(library, "a.log", "build/x.txt", "sub/b.log")


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
@pytest.mark.parametrize("pattern", ["Müller", "Mu\u0308ller", "2024\\MÜLLER\\", ".\\2024\\Müller\\*.txt"])
def test_a_pattern_matches_however_its_accents_and_separators_are_written(tmp_path, stored, pattern):
    private = unicodedata.normalize(stored, "2024/Müller/a.txt")
    library = Library(write_files(tmp_path, {private: "text", "b.txt": "text"}), exclude=[pattern])
    assert_left_out(library, private)
    assert (library.files(), library.unmatched()) == (["b.txt"], [])


@pytest.mark.parametrize("command", ["run", "search"])
def test_a_pattern_that_matches_nothing_is_reported(cli, docs, command):
    said = cli(command, "crane", "--folder", docs, "--exclude", "docs/file_1.txt", "--exclude", "*2.txt")[2]
    assert ("--exclude 'docs/file_1.txt' matches no file" in said, said.count("matches no")) == (True, 1)


def test_a_junction_is_treated_as_a_link(tmp_path, monkeypatch):
    folder = write_files(tmp_path, {"docs/a.txt": "open", "outside/b.txt": "secret"}) / "docs"
    if sys.platform == "win32":
        import _winapi

        _winapi.CreateJunction(str(tmp_path / "outside"), str(folder / "door"))
    else:  # A link, listed as Windows lists a junction.
        (folder / "door").symlink_to(tmp_path / "outside")
        door = Mock(path=str(folder / "door"), **{"is_symlink.return_value": False})
        door.name, door.stat().st_reparse_tag = "door", 0xA0000003
        listed, scandir = [door, *(e for e in os.scandir(folder) if e.name != "door")], os.scandir
        monkeypatch.setattr(
            os, "scandir", lambda at: nullcontext(listed) if at == str(folder) else scandir(at)
        )
    library = Library(folder)
    assert library.files() == ["a.txt"]
    assert reasons(library.skipped()) == {"door": "a link to what cannot be read: outside the folder"}


def test_include_and_exclude_take_patterns_in_any_case(tmp_path):
    write_files(tmp_path, dict.fromkeys(["a.md", "b.txt", "x/C.MD", "drafts/d.md", "keep/e.txt"], "text"))
    library = Library(tmp_path, include=["*.md", "./keep"], exclude=["drafts"])
    assert library.files() == ["a.md", "keep/e.txt", "x/C.MD"]
    assert_left_out(library, "b.txt", "drafts/d.md")
    assert len(Library(tmp_path).files()) == 5
    with pytest.raises(UsageError, match="--exclude"):
        Library(tmp_path, exclude=["[z-a]"])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems restrict file names")
def test_any_file_name_is_listed_searched_and_read(tmp_path):
    names = ["a, b: c.txt", " lead.txt", "報告.txt", "two\nlines.txt", "back\\slash.txt", "[x]*.md"]
    write_files(tmp_path, dict.fromkeys([*names, os.fsdecode(b"d\xe9j\xe0/caf\xe9.csv")], "zebra,stripes\n"))
    library = Library(tmp_path)
    assert library.files() == sorted([*names, "d\\xe9j\\xe0/caf\\xe9.csv"])
    assert sorted(passage.source for passage in library.search("zebra")) == library.files()
    for source in library.files():
        assert "zebra" in library.document(source).text
        assert library.path(source).is_file()


def test_a_name_is_found_whichever_way_its_accents_are_stored(tmp_path):
    write_files(tmp_path, {unicodedata.normalize("NFD", "été.txt"): "summer"})
    assert Library(tmp_path).document("été.txt").text == "summer"


def test_the_folder_may_be_one_file(tmp_path):
    write_files(tmp_path, {"a.txt": "one", "b.txt": "two"})
    library = Library(tmp_path / "a.txt")
    assert library.files() == ["a.txt"]
    assert_left_out(library, "b.txt")


def test_an_attached_file_is_searched_by_its_own_library_alone(tmp_path):
    write_files(tmp_path, {"docs/a.txt": "apple", "x/a.txt": "cherry"})
    library = Library(tmp_path / "docs")
    library.attach(tmp_path / "x/a.txt", "a (2).txt")
    assert library.files() == ["a (2).txt", "a.txt"]
    assert library.search("cherry")[0].source == "a (2).txt"
    assert Library(tmp_path / "docs").search("cherry") == []


def test_a_missing_folder_is_a_usage_error_and_an_empty_one_is_not(tmp_path):
    with pytest.raises(UsageError, match="no folder at"):
        Library(tmp_path / "missing")
    for library in (Library(tmp_path), Library(None)):
        assert (library.files(), library.search("anything")) == ([], [])
