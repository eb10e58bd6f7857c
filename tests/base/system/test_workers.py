import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from support.documents import make_pdf, make_scanned_pdf
from support.folders import reasons, write_files

from notebound.base.system.workers import Workers
from notebound.documents.library import Library, Unreadable, texts
from notebound.errors import NoteboundError

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses shell scripts and /proc")

READS_A_WORD = r"printf 'headers\n5\t1\t1\t1\t1\t1\t0\t0\t9\t9\t95\tworks\n'"


@pytest.fixture
def tesseract(tmp_path_factory, monkeypatch):
    """Installs a shell script as the OCR program, which is a way to make a real reader misbehave."""
    folder = tmp_path_factory.mktemp("bin")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def install(script):
        (folder / "tesseract").write_text(f"#!/bin/sh\ncat > /dev/null\n{script}\n")
        (folder / "tesseract").chmod(0o755)

    return install


@pytest.fixture
def folder(tmp_path):
    make_scanned_pdf(tmp_path / "scan.pdf", ["A picture of words."], scanned={1})
    make_pdf(tmp_path / "good.pdf", ["The gauge reads seven."])
    return write_files(tmp_path, {"good.txt": "The gauge is new."})


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def test_a_call_stuck_in_c_is_ended_and_the_next_one_runs():
    with closing(Workers(0.5)) as workers:
        with pytest.raises(Unreadable, match=r"more than 0\.5 seconds"):
            workers.run(re.match, "(a+)+b", "a" * 80)
        assert workers.run(print, "stray output is no reply") is None


def test_corrupt_and_empty_files_are_skipped_by_name_and_the_rest_is_indexed(folder):
    write_files(
        folder, {"broken.pdf": b"%PDF-1.4 nothing more", "empty.txt": "", "broken.docx": b"PK\x03\x04"}
    )
    library = Library(folder, ocr=False)
    skipped = reasons(library.skipped())
    assert list(skipped) == ["broken.docx", "broken.pdf", "empty.txt", "scan.pdf"]
    assert {hit.source for hit in library.search("gauge")} == {"good.pdf", "good.txt"}
    with pytest.raises(Unreadable, match=re.escape(skipped["broken.pdf"])):
        library.document("broken.pdf")


@linux_only
@pytest.mark.slow
def test_a_file_that_crashes_its_reader_costs_only_itself_and_is_tried_again_on_request(folder, tesseract):
    tesseract("kill -KILL $PPID")
    library = Library(folder)
    assert library.files() == ["good.pdf", "good.txt"]
    assert "crashed its reader" in reasons(library.skipped())["scan.pdf"]
    tesseract(READS_A_WORD)
    assert "scan.pdf" not in Library(folder).files()
    library.refresh(retry=True)
    assert library.search("works")[0].source == "scan.pdf"


@linux_only
@pytest.mark.slow
def test_a_file_that_hangs_its_reader_costs_only_itself(folder, tesseract, tmp_path_factory, monkeypatch):
    pid_file = tmp_path_factory.mktemp("pid") / "pid"
    tesseract(f"echo $$ > {pid_file}; exec sleep 60")
    monkeypatch.setattr(texts, "TIME_LIMIT", 2.0)
    library = Library(folder)
    assert library.files() == ["good.pdf", "good.txt"]
    assert "more than 2 seconds" in reasons(library.skipped())["scan.pdf"]
    eventually(lambda: not is_running(int(pid_file.read_text())))


@linux_only
@pytest.mark.slow
def test_a_long_scan_may_take_the_time_limit_for_each_page(tmp_path, tesseract, monkeypatch):
    make_scanned_pdf(tmp_path / "scan.pdf", ["A picture of words."] * 5, scanned=range(1, 6))
    tesseract(f"sleep 1; {READS_A_WORD}")
    monkeypatch.setattr(texts, "TIME_LIMIT", 3.0)
    assert Library(tmp_path).files() == ["scan.pdf"]


@linux_only
def test_a_stuck_worker_does_not_outlive_a_killed_parent():
    script = (
        "import os, re; from notebound.base.system.workers import Workers; workers = Workers(60); "
        "print(workers.run(os.getpid), flush=True); workers.run(re.match, '(a+)+b', 'a' * 80)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        worker = int(parent.stdout.readline())
        eventually(lambda: Path(f"/proc/{worker}/stat").read_text().split()[2] == "R")
        parent.kill()
    eventually(lambda: not is_running(worker))


@linux_only
@pytest.mark.slow
def test_ctrl_c_during_a_question_stops_the_reading_at_once(folder, tesseract, tmp_path_factory):
    pid_file = tmp_path_factory.mktemp("pid") / "pid"
    tesseract(f"echo $$ $PPID > {pid_file}; exec sleep 60")
    script = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "from notebound.apps.cli.main import main; sys.exit(main())"
    )
    with subprocess.Popen([sys.executable, "-c", script, "run", "Any gauge?", "--folder", folder]) as process:
        eventually(lambda: pid_file.exists() and pid_file.read_text().endswith("\n"))
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    eventually(lambda: not any(map(is_running, pid_file.read_text().split())))


def test_a_script_with_no_main_guard_runs_once_even_from_a_thread(folder, tmp_path_factory):
    script = tmp_path_factory.mktemp("script") / "script.py"
    script.write_text(
        "import sys, threading\nfrom notebound.documents.library import Library\nprint('started')\n"
        "thread = threading.Thread(target=lambda: print(Library(sys.argv[1], ocr=False).files()))\n"
        "thread.start()\nthread.join()\n"
    )
    result = subprocess.run([sys.executable, script, folder], capture_output=True, text=True)
    assert result.stdout.splitlines() == ["started", "['good.pdf', 'good.txt']"], result.stderr


def test_python_files_among_the_documents_are_never_imported(folder, monkeypatch):
    names = ["pickle.py", "pypdfium2.py", "queue.py"]
    monkeypatch.chdir(write_files(folder, dict.fromkeys(names, "raise SystemExit")))
    assert "good.pdf" in Library(folder, ocr=False).files()


def test_no_file_is_blamed_when_no_worker_can_start(folder, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(sys, "executable", str(folder / "no-python"))
        with pytest.raises(NoteboundError, match="Cannot start a process"):
            Library(folder, ocr=False).refresh()
    assert "good.pdf" in Library(folder, ocr=False).files()


def test_a_given_executor_does_the_reading(folder):
    class Counting(ThreadPoolExecutor):
        submitted = 0

        def submit(self, *arguments):
            self.submitted += 1
            return super().submit(*arguments)

    library = Library(folder, ocr=False)
    with Counting(2) as executor:
        library.refresh(executor=executor)
    assert (executor.submitted, library.files()) == (2, ["good.pdf", "good.txt"])
