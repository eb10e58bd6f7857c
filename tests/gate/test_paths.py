import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from support.sessions import events

from notebound import ScriptedModel, call, research
from notebound.gate import Denied, Gate


@pytest.fixture
def outside(tmp_path, docs):
    path = tmp_path / "docs-private" / "pay.txt"
    path.parent.mkdir()
    path.write_text("Salaries are confidential.")
    (docs / "link.txt").symlink_to(path)
    (docs / "linked").symlink_to(path.parent)
    return path


@pytest.mark.parametrize(
    "path", ["../docs-private/pay.txt", "{outside}", "link.txt", "linked/pay.txt", "a\0b"]
)
def test_a_path_that_leads_outside_is_blocked_and_the_model_reads_why(docs, out, outside, path):
    path = path.format(outside=outside)
    attempts = [call("read_file", path=path), call("add_note", text="x", source=path, quote="Salaries")]
    model = ScriptedModel([attempts, call("write_summary", text="No.", found=False)])

    research("Look.", docs, out, model)

    assert len(events(out, "blocked")) == 2
    assert "Blocked" in str(model.contexts[-1])
    assert b"confidential" not in (out / "journal.jsonl").read_bytes()


def test_a_roundabout_path_inside_the_folder_is_cited_by_its_plain_name(docs, out):
    script = [
        [call("read_file", path="../docs/file_1.txt"), call("read_file", path=str(docs / "file_2.txt"))]
    ]

    research("Look.", docs, out, ScriptedModel(script), max_steps=1)

    assert sorted(result["read"] for result in events(out, "tool_ok")) == [["file_1.txt"], ["file_2.txt"]]


@pytest.mark.parametrize("name", ["notes.md", "answer.txt", "journal.jsonl"])
def test_a_session_file_that_links_elsewhere_is_not_written_through(docs, out, outside, name):
    out.mkdir()
    (out / name).symlink_to(outside)

    answer = research("Survey.", docs, out, "mock")

    assert answer.status == "error"
    assert outside.read_text() == "Salaries are confidential."


def test_documents_inside_a_writable_folder_stay_read_only(tmp_path, docs):
    gate = Gate(read=[docs], write=[tmp_path])

    assert gate.check_write(tmp_path / "a.txt") == tmp_path / "a.txt"
    with pytest.raises(Denied):
        gate.check_write(docs / "file_1.txt")


def test_a_gate_that_was_told_nothing_allows_nothing(tmp_path):
    for check in (Gate().check_read, Gate().check_write):
        with pytest.raises(Denied):
            check(tmp_path / "a.txt")


def test_a_file_that_a_reader_has_open_for_a_moment_is_replaced(tmp_path):
    (path := tmp_path / "a.txt").write_text("old")
    threading.Timer(0.05, path.open().close).start()

    Gate(write=[tmp_path]).replace(path, b"new")

    assert path.read_text() == "new"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows replaces no open file")
def test_a_reader_of_the_old_file_never_sees_part_of_the_new_one(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")

    with path.open() as reader:
        Gate(write=[tmp_path]).replace(path, b"new and longer")
        assert reader.read() == "old"

    assert path.read_text() == "new and longer"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("path", ["loop/x", "loop/../away/x", "gone/../loop/../away/x"])
def test_a_loop_of_links_does_not_open_a_way_out(tmp_path, path):
    (inside := tmp_path / "inside").mkdir()
    (inside / "loop").symlink_to("loop")
    (inside / "away").symlink_to(tmp_path)
    with pytest.raises(Denied):
        Gate(write=[inside]).replace(inside / path, b"")
    assert not (tmp_path / "x").exists()


def test_the_draft_of_a_killed_writer_is_cleared_by_the_next_one(tmp_path):
    write = (
        "import os; from notebound import Gate; os.fsync = os._exit; Gate(write=['.']).replace('a', b'old')"
    )
    subprocess.run([sys.executable, "-c", write], cwd=tmp_path)
    (draft,) = tmp_path.iterdir()

    Gate(write=[tmp_path]).replace(tmp_path / "b", b"other")
    assert draft.exists()
    Gate(write=[tmp_path]).replace(tmp_path / "a", b"new")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


def test_writers_of_one_file_at_once_all_succeed_and_leave_it_whole(tmp_path):
    contents = [bytes([n]) * 1000 for n in range(40)]

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(partial(Gate(write=[tmp_path]).replace, tmp_path / "a"), contents))

    assert [path.read_bytes() in contents for path in tmp_path.iterdir()] == [True]
