import os
import subprocess
import sys

import pytest
from support.documents import make_pdf, make_scanned_pdf
from support.folders import write_files

from notebound.apps.cli.main import main


@pytest.fixture
def notebound(capsys):
    def run(*words):
        return main([str(word) for word in words]), *capsys.readouterr()

    return run


@pytest.fixture
def folder(tmp_path):
    make_pdf(tmp_path / "report.pdf", ["Nothing happened.", "The culvert collapsed in March."])
    files = {"stock.csv": "part,supplier\nbolt,Smith\ngasket,Jones\n", "empty.txt": "", ".env": "KEY=1"}
    return write_files(tmp_path, files)


def test_index_names_each_file_left_out_once(notebound, folder):
    status, out, err = notebound("index", "--folder", folder, "--exclude", "*.csv")
    assert (status, err) == (0, "")
    assert out.splitlines() == [
        "ignored .env: hidden",
        "ignored stock.csv: excluded by --exclude",
        "skipped empty.txt: empty: it holds no text",
        "Indexed 1 file as 2 passages; 2 ignored, 1 skipped.",
    ]


def test_index_fails_when_there_is_nothing_to_index(notebound, tmp_path):
    assert notebound("index", "--folder", tmp_path)[0] == 1
    assert notebound("index", "--folder", tmp_path / "missing")[0] == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal(folder):
    screen, terminal = os.openpty()
    script = "from notebound.apps.cli.main import main; main()"
    subprocess.run([sys.executable, "-c", script, "index", "--folder", folder], stderr=terminal, check=True)
    os.close(terminal)
    assert b"Reading 2 of 3 files\r" in os.read(screen, 4096)
    os.close(screen)


def test_search_prints_quotes_with_their_places(notebound, folder):
    status, out, err = notebound("search", "culvert", "collapse", "--folder", folder)
    assert status == 0 and err.startswith("skipped empty.txt: empty: it holds no text\nNo sure answer.")
    assert out.startswith("report.pdf, page 2\n    The culvert collapsed in March.\n")
    assert "    part | supplier\n    gasket | Jones\n" in notebound("search", "gasket", "--folder", folder)[1]


def test_search_fails_when_nothing_matches(notebound, folder):
    assert notebound("search", "zebra", "--folder", folder / "stock.csv") == (1, "", "No good match.\n")


def test_read_prints_the_text_and_keeps_control_characters_from_the_terminal(notebound, tmp_path):
    write_files(tmp_path, {"a.txt": "one\r\n\x1b[2Jtwo\r\n"})
    assert notebound("read", tmp_path / "a.txt") == (0, "one\n\\x1b[2Jtwo\n", "")


def test_read_prints_an_outline_a_section_or_some_pages(notebound, tmp_path):
    pages = [
        "1. Berth. One is let.",
        "2. Ending\n2.1 Notice. It is a month.",
        "2.2 Effect. None.",
        "3. Law. Ours.",
    ]
    lease = make_pdf(tmp_path / "lease.pdf", pages)
    outline = notebound("read", lease, "--outline")[1]
    assert "2. Ending (page 2)\n  2.1 Notice (page 2)\n  2.2 Effect (page 3)\n" in outline
    for asked in (["--section", "2"], ["--section", "ending"], ["--page", "2-3"]):
        assert notebound("read", lease, *asked)[1].split() == " ".join(pages[1:3]).split()
    for asked, words in ((["--section", "Rent"], "--outline names them"), (["--page", "9"], "has 4 pages")):
        status, out, err = notebound("read", lease, *asked)
        assert (status, out) == (2, "") and words in err


def test_read_gives_the_reason_for_what_it_cannot_read(notebound, folder):
    status, out, err = notebound("read", folder / "empty.txt")
    assert (status, out) == (1, "")
    assert "empty.txt: empty" in err
    assert notebound("read", folder / "missing.txt")[0] == notebound("read", folder)[0] == 2
    make_scanned_pdf(folder / "mixed.pdf", ["Typed.", "Scanned."], scanned={2})
    status, out, err = notebound("read", folder / "mixed.pdf", "--no-ocr")
    assert (status, out.strip()) == (0, "Typed.")
    assert "page 2 not read" in err


@pytest.mark.parametrize("option", ["--folder", "--output"])
def test_a_link_that_leads_to_itself_is_named_in_one_line(notebound, folder, tmp_path_factory, option):
    (loop := tmp_path_factory.mktemp("links") / "loop").symlink_to("loop")
    status, _, err = notebound("run", "What collapsed?", "--folder", folder, option, loop, "-p")
    assert status != 0
    assert len(err.splitlines()) == 1
    assert str(loop) in err
