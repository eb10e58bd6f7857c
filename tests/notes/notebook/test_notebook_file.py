"""No edit is lost to a writer at the same moment, a kill or a full disk."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from notebound import Notebook

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX limits, modes and signals")


@pytest.fixture
def notebook(docs, tmp_path):
    return Notebook(docs, tmp_path / "vault" / "harbour.md")


def script(notebook, code):
    opening = f"import notebound; book = notebound.Notebook(None, {str(notebook.path)!r})\n"
    return [sys.executable, "-c", opening + code]


def test_writers_that_add_and_rewrite_at_once_lose_nothing(notebook, docs):
    def write(name):
        own = Notebook(docs, notebook.path)
        for number in range(8):
            own.add(f"Draft {name}{number}.")
            draft = next(entry for entry in own.entries() if entry.words == f"Draft {name}{number}.")
            own.edit(draft.id, f"Line {name}{number}.")

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, "abc"))

    assert sorted(one.words for one in notebook.entries()) == [
        f"Line {a}{n}." for a in "abc" for n in range(8)
    ]
    assert [path.name for path in notebook.path.parent.iterdir()] == ["harbour.md"]


def test_an_editors_save_in_the_middle_of_a_rewrite_stays(notebook):
    notebook.add("Old.")

    def edit(text):
        if "Saved" not in text:
            notebook.path.write_text("Old.\n\nSaved meanwhile.\n")
        return text.replace("Old.", "New.")

    notebook.file.change(edit)

    assert notebook.path.read_text() == "New.\n\nSaved meanwhile.\n"


def test_what_is_added_while_the_editor_is_open_survives_its_save(notebook):
    notebook.add("First.\n\nUnwanted.")

    with notebook.file.editing():
        notebook.add("Added meanwhile.")
        notebook.path.write_text("First, edited.\n")

    assert notebook.path.read_text() == "First, edited.\n\nAdded meanwhile.\n"


@posix
def test_a_new_notebook_is_private_and_a_shared_one_stays_shared(notebook):
    notebook.add("One.")
    assert notebook.path.stat().st_mode & 0o077 == 0

    notebook.path.chmod(0o664)
    notebook.edit(notebook.entries()[0].id, "Two.")
    assert notebook.path.stat().st_mode & 0o777 == 0o664


def test_a_notebook_that_notepad_saved_as_utf_16_keeps_its_words(notebook):
    notebook.path.parent.mkdir()
    notebook.path.write_bytes("Größe\r\n".encode("utf-16"))

    notebook.add("Más.")

    assert [entry.words for entry in notebook.entries()] == ["Größe", "Más."]


@posix
@pytest.mark.parametrize("change", ["book.add('x' * 5000)", "book.edit(book.entries()[0].id, 'x' * 5000)"])
def test_a_full_disk_leaves_it_as_it_was(notebook, change):
    notebook.add("Precious.")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))\n"

    done = subprocess.run(script(notebook, limit + change), capture_output=True, text=True)

    assert "Free some space" in done.stderr
    assert [path.read_text() for path in notebook.path.parent.iterdir()] == ["Precious.\n"]


@posix
@pytest.mark.slow
def test_a_kill_at_any_moment_leaves_every_entry_that_was_confirmed(notebook):
    loop = """
while True:
    book.add(f"Line {len(book.entries())} {'x' * 9000}.")
    book.move(book.entries()[-1].id, before=book.entries()[0].id)
    print(len(book.entries()), flush=True)
"""
    for lines in (2, 3, 5, 8):
        with subprocess.Popen(script(notebook, loop), stdout=subprocess.PIPE) as writer:
            confirmed = [int(writer.stdout.readline()) for _ in range(lines)][-1]
            writer.send_signal(signal.SIGKILL)
        numbers = sorted(
            int(entry.words.split()[1]) for entry in notebook.entries() if entry.words.endswith("x.")
        )
        assert numbers == list(range(len(notebook.entries())))
        assert len(numbers) >= confirmed
