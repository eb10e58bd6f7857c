import json
import os
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest
from support.batches import fact, fleet, rows
from support.documents import make_pdf
from support.reports import notebound
from support.terminal import PROGRAM

from notebound import UsageError
from notebound.apps.batch.executors import dask_cluster

pytestmark = pytest.mark.slow


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.01)


@pytest.fixture
def start():
    processes = []

    def started(*words, **options):
        processes.append(subprocess.Popen(list(map(str, words)), **options))
        return processes[-1]

    yield started
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def cluster(start, tmp_path):
    """A scheduler and two workers, each a process of its own, on the loopback address."""
    distributed = pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common = [*local, "--scheduler-file", file]
    env = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    scheduler = start(sys.executable, "-m", "dask", "scheduler", "--port", 0, *common, env=env)
    worker = [sys.executable, "-m", "dask", "worker", "--nthreads", 1, "--no-nanny", *common]
    workers = [start(*worker, env=env) for _ in range(2)]
    eventually(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
    sockets = [held for each in (scheduler, *workers) for held in psutil.Process(each.pid).net_connections()]
    assert {held.laddr.ip for held in sockets if held.status == "LISTEN"} == {"127.0.0.1"}
    return SimpleNamespace(address=address, scheduler=scheduler, workers=workers)


def answers(sessions):
    return len(list(sessions.glob("*/answer.json")))


def test_with_a_worker_killed_half_way_the_rows_are_those_of_a_local_run(tmp_path, start, cluster):
    asked = fleet(tmp_path, 200)
    for number in range(4):
        (tmp_path / f"docs/ship{number}.md").unlink()
        make_pdf(tmp_path / f"docs/ship{number}.pdf", ["A cover.", fact(number)])
    batch = start(*PROGRAM, "batch", *asked, "--cluster", cluster.address, "--output", tmp_path / "far.jsonl")
    eventually(lambda: answers(tmp_path / "far.jsonl.sessions") >= 100)
    cluster.workers[0].kill()
    assert answers(tmp_path / "far.jsonl.sessions") < 200
    assert batch.wait(120) == 0

    assert notebound("batch", *asked, "--output", tmp_path / "near.jsonl")[0] == 0
    far, near = ([row | {"session": ""} for row in rows(tmp_path / n)] for n in ("far.jsonl", "near.jsonl"))
    assert far == near
    assert [row["sources"][0]["quote"] for row in far] == [fact(number) for number in range(200)]
    assert far[0]["sources"][0]["page"] == 2


def test_losing_the_scheduler_ends_the_batch_and_it_resumes_locally(tmp_path, start, cluster):
    words = ["batch", *fleet(tmp_path, 200), "--output", tmp_path / "a.jsonl"]
    env = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"}
    batch = start(*PROGRAM, *words, "--cluster", cluster.address, stderr=subprocess.PIPE, text=True, env=env)
    eventually(lambda: answers(tmp_path / "a.jsonl.sessions") >= 10)
    cluster.scheduler.kill()
    assert "The cluster was lost" in batch.communicate(timeout=120)[1]
    assert notebound(*words)[0] == 0
    assert [row["id"] for row in rows(tmp_path / "a.jsonl")] == [str(n) for n in range(1, 201)]


def test_a_path_that_the_workers_cannot_see_is_named(tmp_path, cluster):
    with pytest.raises(UsageError, match=r"cannot see .*unshared"):
        dask_cluster(cluster.address, [tmp_path, tmp_path / "unshared"]).__enter__()
