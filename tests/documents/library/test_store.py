import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.documents import make_pdf
from support.folders import write_files

from notebound.documents.library import Library, cache, index
from notebound.errors import NoteboundError, StorageError


def files_read(library, **options):
    totals = [0]
    library.refresh(lambda done, total: totals.append(total), **options)
    return totals[-1]


def holding(library, word):
    return sorted(passage.source for passage in library.search(word, 100))


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path, {"a.txt": "apple", "b.txt": "banana", "sub/c.txt": "cherry"})


def test_only_changed_files_are_read_again_and_deleted_ones_vanish(folder):
    assert files_read(Library(folder)) == 3
    assert files_read(Library(folder)) == 0
    write_files(folder, {"a.txt": "apricot", "d.txt": "damson"})
    (folder / "b.txt").unlink()
    library = Library(folder)
    assert files_read(library) == 2
    assert holding(library, "apple banana") == []
    assert holding(library, "apricot cherry damson") == ["a.txt", "d.txt", "sub/c.txt"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps no time of last change")
def test_an_edit_that_keeps_the_size_and_date_is_seen(folder):
    library = Library(folder)
    for word in ("lemon", "mango", "melon", "peach"):
        assert library.document("a.txt").text != word
        library.refresh()
        before = (folder / "a.txt").stat()
        write_files(folder, {"a.txt": word})
        os.utime(folder / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
        assert library.document("a.txt").text == word
        library.refresh()
        assert holding(library, word) == ["a.txt"]


def test_the_fingerprint_and_digests_follow_the_text_and_not_the_dates(folder):
    def state():
        return Library(folder).fingerprint(), Library(folder).digests()["a.txt"]

    first = state()
    write_files(folder, {"a.txt": "apple"})
    assert state() == first
    write_files(folder, {"a.txt": "apples"})
    assert not set(state()) & set(first)


EDITS = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["pear", "plum", "", None])), max_size=6)


@settings(max_examples=10)
@given(EDITS)
def test_after_any_edits_the_index_holds_exactly_the_folder(tmp_path_factory, edits):
    folder, truth = tmp_path_factory.mktemp("docs"), {}
    libraries = [Library(folder), Library(folder)]
    for step, (name, text) in enumerate(edits):
        truth[f"{name}.txt"] = text
        write_files(folder, {f"{name}.txt": text or ""})
        if text is None:
            (folder / f"{name}.txt").unlink()
        library = libraries[step % 2]
        library.refresh()
        for word in ("pear", "plum"):
            assert holding(library, word) == sorted(source for source in truth if truth[source] == word)


def swap(path, content):
    """tantivy may still have the old file mapped, and cutting a mapped file short is a bus error."""
    path.unlink()
    path.write_bytes(content)


DAMAGE = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: swap(path, b""),
    "overwritten": lambda path: swap(path, b"\x07" * path.stat().st_size),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("pattern", ["manifest", "meta.json", ".managed.json", "*.idx", "*.store"])
def test_a_damaged_index_repairs_itself(folder, home, pattern, damage):
    Library(folder).refresh()
    DAMAGE[damage](next(home.rglob(pattern)))
    assert holding(Library(folder), "cherry") == ["sub/c.txt"]
    assert len(list(home.rglob("meta.json"))) == 1


def test_an_index_damaged_or_deleted_while_in_use_repairs_itself(folder, home):
    library = Library(folder)
    library.refresh()
    with next(home.rglob("*.store")).open("r+b") as file:
        file.write(b"\xff" * 40)
    assert holding(library, "cherry") == ["sub/c.txt"]
    shutil.rmtree(home / "cache", ignore_errors=True)
    write_files(folder, {"d.txt": "cherry"})
    library.refresh()
    assert holding(library, "cherry") == ["d.txt", "sub/c.txt"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets no mapped file be overwritten")
@pytest.mark.parametrize(
    ("pattern", "damage"), [("*.term", "b''"), ("*.store", "b'\\x7f' * path.stat().st_size")]
)
def test_an_index_overwritten_while_in_use_does_not_end_the_process(folder, home, pattern, damage):
    code = f"""if True:
        import pathlib, notebound.documents.library
        (library := notebound.documents.library.Library({str(folder)!r})).refresh()
        path = next(pathlib.Path({str(home)!r}).rglob({pattern!r}))
        path.write_bytes({damage})
        print(library.search("cherry")[0].source)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "sub/c.txt\n"


def test_what_could_not_be_opened_while_its_folder_was_renamed_is_read_next_time(tmp_path):
    folder = write_files(tmp_path / "papers", {"a.txt": "apple", "b.html": "<p>apple"})

    def rename(done, total):
        if done == 0:
            folder.rename(tmp_path / "away")

    with pytest.raises(NoteboundError, match="cannot be reached"):
        Library(folder).refresh(rename)
    (tmp_path / "away").rename(folder)
    assert holding(Library(folder), "apple") == ["a.txt", "b.html"]
    assert files_read(Library(folder)) == 0


@pytest.mark.parametrize("mount_point", [True, False])
def test_a_folder_that_is_away_is_an_error_and_loses_nothing(tmp_path, mount_point):
    folder = write_files(tmp_path / "disk", {"a.txt": "apple", "b.html": "<p>apple"})
    (library := Library(folder)).refresh()
    folder.rename(tmp_path / "away")
    uses = [library.refresh, lambda: library.document("a.txt")]
    if mount_point:
        folder.mkdir()
        uses.append(Library(folder, include=["*.txt"]).refresh)
    for use in uses:
        with pytest.raises(NoteboundError, match="cannot be reached"):
            use()
    cache.sweep()
    if mount_point:
        folder.rmdir()
    (tmp_path / "away").rename(folder)
    assert files_read(Library(folder)) == 0


def test_removing_a_file_leaves_the_others_as_a_new_index_has_them(folder, monkeypatch):
    """Enough different words to fill two segments, with one document in both."""
    monkeypatch.setattr(index, "_WRITER_BYTES", 15_000_000)
    write_files(
        folder, {"long.txt": " ".join(f"w{n}x apple.{chr(10) * 2 * (n % 50 == 0)}" for n in range(60_000))}
    )
    Library(folder).refresh()
    assert len(list(cache.indexes()[0].index.rglob("*.store"))) > 1
    (folder / "sub/c.txt").unlink()
    kept, new = Library(folder), Library(folder, ocr=False)
    assert kept.passage_count() == new.passage_count()
    assert kept.search("apple w59999x", openings=True) == new.search("apple w59999x", openings=True)
    assert kept.frequency("cherri") == kept.frequency("cherry") == 0


def test_damaged_cached_text_is_read_again_and_a_deleted_files_text_is_not_kept(folder, home):
    make_pdf(folder / "report.pdf", ["The levy is 450 euros."])
    Library(folder).refresh()
    (cached,) = home.glob("cache/texts/*/text")
    cached.write_bytes(cached.read_bytes().replace(b"450", b"950"))
    assert "450" in Library(folder).document("report.pdf").text
    (folder / "report.pdf").unlink()
    Library(folder).refresh()
    assert not cached.exists()


def test_an_interrupted_refresh_leaves_no_half_of_itself(folder):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    library = Library(folder)
    library.refresh()
    write_files(folder, dict.fromkeys(["a.txt", "b.txt", "d.txt"], "quince"))
    with pytest.raises(KeyboardInterrupt):
        library.refresh(interrupt)
    assert holding(library, "apple quince") == ["a.txt"]
    assert files_read(library) == 3
    assert holding(library, "apple quince") == ["a.txt", "b.txt", "d.txt"]


def test_a_process_that_dies_while_indexing_blocks_nobody(folder):
    script = (
        "import os, sys; from notebound.documents.library import Library; "
        "Library(sys.argv[1]).refresh(lambda done, total: done == 2 and os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", script, folder]).returncode == 9
    assert holding(Library(folder), "apple banana cherry") == ["a.txt", "b.txt", "sub/c.txt"]


def test_processes_that_share_a_folder_each_see_their_own_changes(folder):
    script = """
import pathlib, sys
from notebound.documents.library import Library
folder, name = pathlib.Path(sys.argv[1]), sys.argv[2]
for turn in range(4):
    (folder / f"{name}.txt").write_text(f"{name}{turn}")
    assert [hit.text for hit in Library(folder).search(f"{name}{turn} apple")].count(f"{name}{turn}") == 1
"""
    processes = [subprocess.Popen([sys.executable, "-c", script, folder, name]) for name in "wxyz"]
    assert [process.wait() for process in processes] == [0] * 4
    assert Library(folder).passage_count() == 7


def test_threads_share_one_library(folder):
    library = Library(folder)

    def work(number):
        write_files(folder, {f"{number}.txt": f"word{number}"})
        library.refresh()
        return holding(library, f"word{number}"), library.document("a.txt").text

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(work, range(8))) == [([f"{number}.txt"], "apple") for number in range(8)]


def test_a_cache_that_cannot_be_written_is_a_clear_error(folder, home):
    (home / "cache").write_text("a file where the folder should be")
    with pytest.raises(StorageError, match="set NOTEBOUND_HOME"):
        Library(folder).refresh()
    assert Library(folder).document("a.txt").text == "apple"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_running_out_of_space_is_a_clear_error_and_the_next_run_recovers(folder):
    write_files(folder, {"long.txt": " ".join(f"word{number}" for number in range(20_000))})
    script = (
        "import resource, sys; from notebound.documents.library import Library; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)); Library(sys.argv[1]).refresh()"
    )
    result = subprocess.run([sys.executable, "-B", "-c", script, folder], capture_output=True, text=True)
    assert "StorageError: Cannot write the index" in result.stderr
    assert holding(Library(folder), "word19999") == ["long.txt"]
