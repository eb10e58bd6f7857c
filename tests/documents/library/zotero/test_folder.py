import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from support.papers import FINDING, bare
from support.reports import notebound
from support.zotero import SCHEMA

from notebound import UsageError, research
from notebound.documents.library import Library

ROWS = """
INSERT INTO itemTypes VALUES (3, 'attachment'), (22, 'journalArticle');
INSERT INTO fields VALUES (1, 'title'), (6, 'date'), (16, 'extra');
INSERT INTO creatorTypes VALUES (8, 'author'), (10, 'editor');
INSERT INTO creators VALUES (1, 'Kari', 'Møe', 0), (2, 'Per', 'Aas', 0), (3, '', 'Kelp Council', 1);
INSERT INTO itemDataValues VALUES
    (1, 'Tides of <i>Salten</i>'), (2, '2021-05-00 5/2021'), (3, 'Citation Key: tides21'), (4, 'Kelp');
INSERT INTO items (itemID, itemTypeID, key) VALUES (1, 22, 'P1'), (2, 22, 'P2'), (3, 22, 'P3');
INSERT INTO itemData VALUES (1, 1, 1), (1, 6, 2), (1, 16, 3), (2, 1, 4), (3, 1, 4);
INSERT INTO itemCreators VALUES (1, 2, 8, 2), (1, 3, 10, 0), (1, 1, 8, 1), (2, 3, 8, 0);
INSERT INTO collections VALUES (1, 'Thesis', NULL), (2, 'Chapter 2', 1), (3, 'Old', NULL);
INSERT INTO collectionItems VALUES (2, 1), (3, 2);
INSERT INTO deletedCollections VALUES (3);
INSERT INTO deletedItems VALUES (3), (14);
INSERT INTO retractedItems VALUES (1, '{}', 1), (2, '{}', 2);
"""
TIDES, KELP = "storage/KEY11/fulltext.pdf", "linked/KEY12/kelp.pdf"
RUNNING = """
import sqlite3, sys
zotero = sqlite3.connect(sys.argv[1])
zotero.executescript(f"PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode={sys.argv[2]};")
zotero.execute("UPDATE itemDataValues SET value = 'New tides' WHERE valueID = 1")
zotero.commit()
print(flush=True)
input()
"""


def attach(zotero, item, parent, mode, path):
    with closing(sqlite3.connect(zotero / "zotero.sqlite")) as database, database:
        database.execute("INSERT INTO items VALUES (?, 3, 1, ?)", [item, f"KEY{item}"])
        database.execute("INSERT INTO itemAttachments VALUES (?, ?, ?, ?)", [item, parent, mode, path])


@pytest.fixture
def zotero(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    folder = tmp_path / "Zotero"
    for key in (11, 13, 14):
        bare(folder / f"storage/KEY{key}/fulltext.pdf")
    bare(folder / "translators/a.pdf")
    with closing(sqlite3.connect(folder / "zotero.sqlite")) as database:
        database.executescript(SCHEMA + ROWS)
    attach(folder, 11, 1, 1, "storage:fulltext.pdf")
    attach(folder, 12, 2, 2, str(bare(tmp_path / "Papers/kelp.pdf", "The kelp grew 7 metres tall.")))
    attach(folder, 13, 3, 0, "storage:fulltext.pdf")
    attach(folder, 14, 1, 0, "storage:fulltext.pdf")
    attach(folder, 15, 1, 3, None)
    return folder


def test_the_documents_are_the_stored_and_linked_files_that_are_not_in_the_trash(zotero):
    library = Library(zotero)
    assert (library.files(), library.skipped()) == ([KELP, TIDES], [])
    document = library.document(TIDES)
    assert (document.title, document.reference.key) == ("Tides of Salten", "tides21")


def test_answers_cite_its_items_and_can_be_verified(zotero, tmp_path):
    answer = research("What was the mixing depth in the Møe paper?", zotero)
    assert (answer.scope, answer.citations[0].quote) == ([TIDES], FINDING)
    assert f"(Møe and Aas 2021, p. 2; {TIDES})" in answer.text
    answer = research("How tall did the kelp grow?", zotero, tmp_path / "out")
    assert f"(Kelp Council, p. 2, retracted; {KELP})" in answer.text
    assert notebound("verify", tmp_path / "out")[0] == 0


def test_a_case_is_cited_by_its_name_reporter_and_court_and_not_by_its_counsel(zotero, tmp_path):
    facts = {"caseName": "Marsh v. Alder", "court": "9th Cir.", "dateDecided": "2019-03-04 2019-03-04"}
    facts |= {"reporter": "F.3d", "reporterVolume": "412", "firstPage": "88"}
    with closing(sqlite3.connect(zotero / "zotero.sqlite")) as database, database:
        database.executescript(
            "INSERT INTO itemTypes VALUES (9, 'case'); INSERT INTO creatorTypes VALUES (13, 'counsel');"
            "INSERT INTO items VALUES (4, 9, 1, 'P4'); INSERT INTO itemCreators VALUES (4, 1, 13, 0);"
        )
        for number, (name, value) in enumerate(facts.items(), 50):
            database.execute("INSERT INTO fields VALUES (?, ?)", [number, name])
            database.execute("INSERT INTO itemDataValues VALUES (?, ?)", [number, value])
            database.execute("INSERT INTO itemData VALUES (4, ?, ?)", [number, number])
    attach(zotero, 16, 4, 2, str(bare(tmp_path / "case.pdf", "The jury awarded damages of 900 dollars.")))

    answer = research("What damages did the jury award?", zotero, tmp_path / "out")
    notebound("report", tmp_path / "out", "--output", tmp_path / "memo.md")

    assert "Marsh v. Alder, 412 F.3d 88 (9th Cir. 2019), p. 2" in answer.text
    memo = (tmp_path / "memo.md").read_text("utf-8")
    assert "9th Cir. 2019" in memo.partition("References")[2] and "Møe" not in memo


@pytest.mark.parametrize("name", ["thesis", "Chapter 2", "Thesis/Chapter 2"])
def test_a_collection_takes_in_those_below_it(zotero, name):
    assert Library(zotero).files() == [KELP, TIDES]
    assert Library(zotero, collections=[name]).files() == [TIDES]
    assert research("How tall did the kelp grow?", zotero, collections=name).status == "not_found"
    assert "kelp" not in notebound("search", "kelp", "--folder", zotero, "--collection", name)[1]


def test_a_collection_that_is_not_there_is_refused_with_those_that_are(zotero, tmp_path):
    with pytest.raises(UsageError, match=r"no collection Old\. It has: Thesis, Thesis/Chapter 2\."):
        Library(zotero, collections=["Old"]).files()
    with pytest.raises(UsageError, match="needs Zotero's data folder"):
        Library(tmp_path / "Papers", collections=["Thesis"])


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_the_latest_changes_are_read_while_zotero_holds_its_lock(zotero, journal):
    def files():
        return {path: path.read_bytes() for path in zotero.glob("zotero.*")}

    library = Library(zotero)
    assert library.document(TIDES).title == "Tides of Salten"
    command = [sys.executable, "-c", RUNNING, zotero / "zotero.sqlite", journal]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        running.stdout.readline()
        with (
            closing(sqlite3.connect(command[3], timeout=0)) as other,
            pytest.raises(sqlite3.Error, match="locked"),
        ):
            other.execute("SELECT * FROM items")
        before = files()
        library.refresh()
        assert (library.document(TIDES).title, files()) == ("New tides", before)
        running.communicate(b"\n")


def test_files_below_the_base_directory_are_found_through_the_profile(zotero, tmp_path):
    attach(zotero, 16, None, 2, "attachments:sub/a.pdf")
    assert "base directory" in Library(zotero).skipped()[0].reason
    profile = tmp_path / ".zotero/zotero/x.default"
    profile.mkdir(parents=True)
    base = json.dumps(str(bare(tmp_path / "Base/sub/a.pdf").parents[1]))
    (profile / "prefs.js").write_text(f'user_pref("extensions.zotero.baseAttachmentPath", {base});\n')
    assert "linked/KEY16/a.pdf" in Library(zotero).files()


def test_storage_that_was_moved_and_linked_can_be_quoted(zotero, tmp_path):
    (zotero / "storage").symlink_to((zotero / "storage").rename(tmp_path / "disk"))
    assert research("What was the mixing depth?", zotero).citations[0].work == "Møe and Aas 2021, p. 2"


@pytest.mark.parametrize(
    ("mode", "path", "reason"),
    [
        (0, "storage:absent.pdf", "not downloaded"),
        (0, "storage:../../../private", "outside Zotero's storage"),
        (2, "G:\\papers\\a.pdf", "which is not there"),
        (2, "{}/private", "of this kind is not read"),
    ],
)
def test_a_file_that_cannot_be_had_is_named_with_the_reason(zotero, tmp_path, mode, path, reason):
    (tmp_path / "private").write_text("Not a paper.")
    attach(zotero, 16, 1, mode, path.format(tmp_path))
    library = Library(zotero)
    assert (library.files(), [reason in file.reason for file in library.skipped()]) == ([KELP, TIDES], [True])


def test_a_damaged_database_is_refused_with_the_next_step(zotero):
    (zotero / "zotero.sqlite").write_bytes(b"damaged" * 999)
    status, _, error = notebound("run", "Why?", "--folder", zotero)
    assert status and "Cannot read the Zotero library" in error and "storage as --folder" in error
