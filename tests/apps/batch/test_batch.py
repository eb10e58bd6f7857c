import csv
import os
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import psutil
import pytest
from support.batches import clerk, fact, fleet, rows, ship
from support.reports import notebound
from support.server import Server, error
from support.sessions import journal, write_folder
from support.terminal import PROGRAM, wait_until
from support.web import Reply, serving

from notebound.apps.batch.executors import WorkerDied, local_processes
from notebound.base.config.settings import Settings


def batch(*words):
    return notebound("batch", "--jobs", 1, *words)


def test_each_question_gets_a_row_with_a_session_that_can_be_verified(tmp_path, home):
    asked = fleet(tmp_path, 3)
    asked[0].write_text(asked[0].read_text() + "Who painted the chapel ceiling?\n")
    status, out, err = notebound("batch", *asked, "--output", tmp_path / "a.csv", "--jobs", 2)
    assert (status, out) == (0, f"{tmp_path / 'a.csv'}\n")
    assert err.endswith("4 of 4 rows: 3 answered, 1 not found\n")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert [row["status"] for row in table] == ["answered"] * 3 + ["not_found"]
    for number, row in enumerate(table[:3]):
        assert fact(number) in row["answer"]
        assert row["sources"].startswith(f'[n1] ship{number}.md, line 1: "{fact(number)}"')
    assert notebound("verify", table[0]["session"])[1].startswith("holds")
    assert not (home / "sessions").exists()
    assert len(list((home / "cache/indexes").iterdir())) == 1


@pytest.mark.slow
def test_per_file_asks_each_document_alone_and_later_only_those_that_changed(tmp_path):
    files = {f"{firm}/report.txt": f"The revenue was {sum} million." for firm, sum in [("a", 5), ("b", 7)]}
    folder = write_folder(tmp_path / "docs", files | {"empty.txt": ""})
    (tmp_path / "q.txt").write_text("What was the revenue?")
    words = [tmp_path / "q.txt", "--folder", folder, "--per-file", "--output", tmp_path / "a.jsonl"]
    assert batch(*words)[0] == 1
    first = rows(tmp_path / "a.jsonl")
    cited = [(row["file"], [(c["source"], c["quote"]) for c in row["sources"]]) for row in first]
    assert cited == [*((name, [(name, text)]) for name, text in files.items()), ("empty.txt", [])]
    assert first[2]["status"] == "error" and "empty" in first[2]["answer"]
    assert notebound("verify", first[1]["session"])[0] == 0

    (folder / "b/report.txt").write_text("The revenue was 9 million.")
    assert "2 of 3 rows" in batch(*words)[2]
    second = rows(tmp_path / "a.jsonl")
    assert second[0] == first[0] and "9 million" in second[1]["answer"]


@pytest.mark.slow
def test_the_batchs_own_files_among_the_documents_are_not_evidence(tmp_path):
    folder = write_folder(tmp_path / "docs", {"a.txt": fact(1), "q [1].txt": "Who painted the chapel?"})
    words = [folder / "q [1].txt", "--folder", folder, "--output", folder / "a.jsonl"]
    batch(*words)
    assert batch(*words)[2] == "1 of 1 rows: 1 not found\n"


def test_a_table_among_the_documents_is_no_evidence_for_later_questions(tmp_path):
    folder = write_folder(tmp_path / "docs", {"a.txt": fact(1), "mine.csv": "a,b\n1,2\n"})
    (tmp_path / "q.txt").write_text("Who painted the chapel?")
    batch(tmp_path / "q.txt", "--folder", folder, "--output", folder / "a.csv")
    assert notebound("index", "--folder", folder)[1].splitlines() == [
        "ignored a.csv: a batch's own answers",
        "ignored a.csv.sessions/: a batch's own answers",
        "Indexed 2 files as 2 passages; 2 ignored.",
    ]


def test_a_file_that_cannot_be_read_is_named_once(tmp_path):
    folder = write_folder(tmp_path / "docs", {"a.txt": fact(1), "void.txt": ""})
    (tmp_path / "q.txt").write_text("Who painted the chapel?")
    status, _, err = batch(
        tmp_path / "q.txt", "--folder", folder, "--per-file", "--output", tmp_path / "a.csv"
    )
    assert (status, err.count("void.txt")) == (1, 1)


def test_seeds_repeat_a_question_and_a_question_listed_twice_is_asked_once(tmp_path):
    asked = fleet(tmp_path, 1)
    asked[0].write_text(asked[0].read_text() * 2)
    batch(*asked, "--seeds", 2, "--output", tmp_path / "a.jsonl")
    table = rows(tmp_path / "a.jsonl")
    assert [(row["id"], row["seed"]) for row in table] == [("1", 1), ("1", 2), ("2", 1), ("2", 2)]
    assert len({row["session"] for row in table}) == 2


@pytest.mark.slow
def test_a_stopped_question_goes_on_only_when_its_cap_is_changed(tmp_path):
    words = [*fleet(tmp_path, 1), "--output", tmp_path / "a.jsonl"]
    for _ in range(2):
        assert batch(*words, "--max-steps", 1)[0] == 1
        assert [(row["status"], row["usage"]["steps"]) for row in rows(words[-1])] == [("stopped", 1)]
    assert batch(*words)[0] == 0
    assert "resumed" in [record["event"] for record in journal(Path(rows(words[-1])[0]["session"]))]


@pytest.mark.parametrize(
    "wrong", [["--output", "a.docx"], ["--output", "mine.csv"], ["--model", "typo"], ["--folder", "missing"]]
)
def test_wrong_usage_is_refused_before_anything_is_written(tmp_path, monkeypatch, wrong):
    monkeypatch.chdir(write_folder(tmp_path, {"mine.csv": "a,b"}))
    assert batch(*fleet(tmp_path, 1), "--output", "a.csv", *wrong)[0] == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["docs", "mine.csv", "q.txt"]
    assert (tmp_path / "mine.csv").read_text() == "a,b"


@pytest.mark.slow
def test_a_failed_question_is_one_row_and_the_next_run_asks_only_that(tmp_path, monkeypatch):
    words = [*fleet(tmp_path, 3), "--model", "openai:test", "--output", tmp_path / "a.jsonl"]
    with Server(clerk, rule=lambda request: ship(request) == 1 and error(400, "Refused.")) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        status, _, err = batch(*words)
        assert status == 1 and "Question 2 failed" in err
        assert [row["status"] for row in rows(words[-1])] == ["answered", "error", "answered"]
        server.rule, server.requests = None, []
        assert batch(*words)[0] == 0
    assert {ship(request) for request in server.requests} == {1}
    assert [row["answer"] for row in rows(words[-1])] == [f"{100 + n} crates [n1]" for n in range(3)]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("blow", ["SIGKILL", "SIGINT"])
def test_a_killed_batch_leaves_no_worker_and_resumes_without_repeating(tmp_path, monkeypatch, blow):
    words = [*fleet(tmp_path, 8), "--model", "openai:test", "--jobs", 2, "--output", tmp_path / "a.jsonl"]
    held, release = [], threading.Event()

    def hold_the_later_answers(request):
        if ship(request) >= 4 and "Noted as" in request.last and not release.is_set():
            held.append(ship(request))
            release.wait(60)

    with Server(clerk, rule=hold_the_later_answers) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        parent = subprocess.Popen([*PROGRAM, "batch", *map(str, words)])
        try:
            wait_until(lambda: len(held) == 2)
            workers = psutil.Process(parent.pid).children()
            assert "Another batch" in batch(*words)[2]
            parent.send_signal(getattr(signal, blow))
            assert parent.wait(10) == {"SIGKILL": -9, "SIGINT": 130}[blow]
        finally:
            parent.kill()
            release.set()
        assert len(workers) == 2
        wait_until(lambda: not any(map(_lives, workers)))
        assert batch(*words)[0] == 0
    assert [row["answer"] for row in rows(words[-1])] == [f"{100 + n} crates [n1]" for n in range(8)]
    assert Counter(map(ship, server.requests)) == {n: 2 + (n in held) for n in range(8)}


def _lives(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_local_processes_pass_on_errors_and_survive_a_workers_death():
    with local_processes(1) as executor:
        assert isinstance(executor.submit(os._exit, 1).exception(), WorkerDied)
        assert isinstance(executor.submit(int, "x").exception(), ValueError)
        assert executor.submit(os.getpid).result() != os.getpid()


@pytest.mark.slow
def test_a_script_with_no_main_guard_runs_once(tmp_path):
    words = ["batch", *map(str, fleet(tmp_path, 1)), "--output", str(tmp_path / "a.jsonl")]
    (tmp_path / "script.py").write_text(
        f"from notebound.apps.cli.main import main\nprint('began')\nmain({words})"
    )
    ended = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (ended.stdout + ended.stderr).count("began") == 1
    assert rows(tmp_path / "a.jsonl")[0]["status"] == "answered"


def test_a_search_service_that_refuses_the_key_stops_the_batch(tmp_path, monkeypatch):
    asked = fleet(tmp_path, 3)
    asked[0].write_text("Who painted the chapel?\nWho built the organ?\nWho cast the bell?\n")
    with serving({"/web/search": Reply(status=401)}) as site:
        Settings().set("brave_url", site.url)
        monkeypatch.setenv("BRAVE_API_KEY", "a-wrong-key")
        status, _, err = batch(*asked, "--web", "--output", tmp_path / "a.jsonl")
    assert (status, len(site.requests)) == (2, 1)
    assert "Check BRAVE_API_KEY" in err


@pytest.mark.slow
def test_a_model_that_refuses_the_key_stops_the_batch_which_goes_on_later(tmp_path):
    with Server(lambda request: error(401, "Incorrect API key.")) as server:
        Settings().set("models", {"test": {"model": "m", "base_url": server.url}})
        words = [*fleet(tmp_path, 3), "--model", "test", "--output", tmp_path / "a.jsonl"]
        assert (batch(*words)[0], len(server.requests)) == (2, 1)
        server.script = clerk
        assert batch(*words)[0] == 0
