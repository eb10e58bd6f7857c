"""CPU time and memory at ten times the usual size. Fails if either grows much faster than the work.

usage: python benchmarks/faults/growth.py [JOB...]

Each size runs in a process of its own, after a tiny run that loads the code. Memory is what the peak gains.
"""

import argparse
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import samples
from parsers import SUM, checked, read

from notebound import research
from notebound.answering.read.sums import find_sum
from notebound.apps.batch.questions import read_questions
from notebound.apps.batch.rows import Row
from notebound.apps.batch.tables import Table
from notebound.documents.versions.changes import compare_documents

Work = Callable[[], object]
Prepare = Callable[[Path, int], Work]

MOST = 20
"""Times as much for ten times the work. Quadratic growth gives 100."""
LEAST_SECONDS, LEAST_MB = 0.02, 2.0
"""Less than these cannot be told from noise, and counts as these."""


def reading(name: str, make: Callable[[int], str | bytes]) -> Prepare:
    def prepare(_: Path, size: int) -> Work:
        content = make(size)
        return partial(read, name, content.encode() if isinstance(content, str) else content)

    return prepare


def reading_file(make: Callable[[Path, int], Path]) -> Prepare:
    return lambda folder, size: partial(read, (path := make(folder, size)).name, path.read_bytes())


def archive(size: int) -> bytes:
    return samples.zipped({f"{n}.txt": samples.article(n) for n in range(size)})


def asking(name: str, make: Callable[[int], str], question: str) -> Prepare:
    def prepare(folder: Path, size: int) -> Work:
        (folder / name).write_text(make(size))
        return partial(research, question, folder, meaning="off")

    return prepare


def listed_in(name: str, make: Callable[[int], str]) -> Prepare:
    """Every tenth entry has its file in the folder."""

    def prepare(folder: Path, size: int) -> Work:
        for n in range(0, size, 10):
            (folder / f"{n}.txt").write_text(samples.article(n))
        return asking(name, make, "What must the Customer pay for depot 20 in the Ek paper?")(folder, size)

    return prepare


def in_zotero(folder: Path, size: int) -> Work:
    return partial(research, DUE, samples.zotero(folder, size), meaning="off")


def comparing(_: Path, size: int) -> Work:
    old, new = (read("a.txt", samples.contract(size, fee).encode()) for fee in (100, 7))
    return partial(compare_documents, "old", old, "new", new)


def summing(_: Path, size: int) -> Work:
    return partial(find_sum, SUM, [("a.csv", read("a.csv", samples.delimited(size).encode()))])


def checking(folder: Path, size: int) -> Work:
    (folder / "a.txt").write_text(samples.contract(3))
    return partial(checked, folder, samples.answer(size))


def listing(folder: Path, size: int) -> Work:
    (path := folder / "q.txt").write_text("".join(f"{n % 999}. Fee {n}: What is due?\n" for n in range(size)))
    return partial(read_questions, path)


def saving(folder: Path, size: int) -> Work:
    cells = [Row(str(q), f"Why {q}?", f"{n}.txt", 1, "answered") for n in range(size) for q in range(10)]
    return partial(Table(folder / "grid.xlsx", [str(folder)], wide=True).write, cells)


DUE = "How much must the Customer pay for depot 2?"
JOBS: dict[str, tuple[Prepare, int, str]] = {
    "contract": (reading("a.txt", samples.contract), 300, "articles"),
    "contract, in one line": (
        reading("a.txt", lambda n: " ".join(samples.contract(n).split())),
        300,
        "articles",
    ),
    "contract, Word": (reading_file(samples.word), 60, "articles"),
    "contract, PDF": (reading_file(samples.pdf), 30, "pages"),
    "contract, asked": (asking("a.txt", samples.contract, DUE), 300, "articles"),
    "contract, compared": (comparing, 100, "articles"),
    "table, CSV": (reading("a.csv", samples.delimited), 1000, "rows"),
    "table, Markdown": (reading("a.md", samples.markdown), 1000, "rows"),
    "table, Excel": (reading_file(samples.workbook), 1000, "rows"),
    "table, asked": (asking("a.csv", samples.delimited, SUM), 1000, "rows"),
    "table, summed": (summing, 1000, "rows"),
    "JSON": (reading("a.json", samples.records), 2000, "records"),
    "mailbox": (reading("a.mbox", samples.mailbox), 100, "messages"),
    "zip": (reading("a.zip", archive), 200, "files"),
    ".bib, asked": (listed_in("a.bib", samples.bibliography), 1000, "entries"),
    "RIS, asked": (listed_in("a.ris", samples.ris), 1000, "entries"),
    "CSL-JSON, asked": (listed_in("a.json", samples.csl), 1000, "entries"),
    "Zotero, asked": (in_zotero, 2000, "items"),
    "answer's checks": (checking, 15, "paragraphs"),
    "question file": (listing, 2000, "questions"),
    "grid, saved": (saving, 100, "documents"),
}


def measure(name: str, size: int) -> tuple[float, float]:
    """Seconds and megabytes."""
    prepare = JOBS[name][0]
    with tempfile.TemporaryDirectory() as tiny, tempfile.TemporaryDirectory() as folder:
        prepare(Path(tiny), 3)()
        work = prepare(Path(folder), size)
        Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
        before, began = _peak(), time.process_time()
        work()
        return max(time.process_time() - began, LEAST_SECONDS), max(_peak() - before, LEAST_MB)


def _peak() -> float:
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1000


def alone(name: str, size: int) -> tuple[float, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        return process.submit(measure, name, size).result()


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("only", nargs="*", metavar="JOB", help="; ".join(JOBS))
    parser.add_argument("--small", action="store_true", help="only see that each job runs")
    arguments, worst = parser.parse_args(), 0.0
    print("| Job | Ten times the usual | CPU | Memory |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["NOTEBOUND_HOME"] = os.environ["NOTEBOUND_MODELS"] = home
        for name in arguments.only or JOBS:
            size, unit = 1 if arguments.small else JOBS[name][1], JOBS[name][2]
            usual, (seconds, megabytes) = alone(name, size), alone(name, 10 * size)
            cpu, memory = seconds / usual[0], megabytes / usual[1]
            figures = f"{cpu:.1f}× ({seconds:.2f} s) | {memory:.1f}× ({megabytes:.0f} MB)"
            print(f"| {name} | {10 * size:,} {unit} | {figures} |", flush=True)
            worst = max(worst, cpu, memory)
    return 1 if worst > MOST and not arguments.small else 0


if __name__ == "__main__":
    sys.exit(main())
