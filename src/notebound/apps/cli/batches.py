"""What `grid`, `batch` and `eval` share: their options, and the progress that they show."""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from notebound.apps.cli.arguments import add_model_options, add_tool_options, amount, count, session_options
from notebound.apps.cli.indexing import list_files
from notebound.apps.cli.terminal.lines import one_line, printable, show_progress
from notebound.base.config.paths import resolved

if TYPE_CHECKING:
    from notebound.apps.batch.rows import Row
    from notebound.apps.batch.run import Batch
    from notebound.documents.library import SkippedFile


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "questions", metavar="QUESTIONS", help="a list or table of questions: text, CSV, JSONL, Excel or Word"
    )
    add("--output", metavar="FILE", required=True, help="the table: a .xlsx, .csv or .jsonl file")
    add("--budget", metavar="AMOUNT", type=amount, help="ask no more once the whole table has cost this much")


def write_table(arguments: argparse.Namespace, *, per_file: bool, wide: bool = False) -> int:
    from notebound.apps.batch.questions import read_questions
    from notebound.apps.batch.run import Batch, leaving_out

    batch = Batch(
        read_questions(arguments.questions),
        leaving_out(session_options(arguments), resolved(arguments.questions)),
        resolved(arguments.output),
        per_file=per_file,
        seeds=arguments.seeds,
        jobs=arguments.jobs,
        cluster=arguments.cluster,
        budget=arguments.budget,
        wide=wide,
    )
    rows = run_with_progress(batch)
    print(printable(str(batch.output)))
    return 0 if all(row.status in ("answered", "not_found") for row in rows) else 1


def add_batch_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("running").add_argument
    add("--seeds", metavar="N", type=count, default=1, help="ask each question N times")
    add("--jobs", metavar="N", type=count, help="questions at once (default: one for each core, up to 8)")
    add("--cluster", metavar="ADDRESS", help="run on the workers of this Dask scheduler")
    add_model_options(parser)
    add_tool_options(parser)


def run_with_progress(batch: "Batch") -> "list[Row]":
    from notebound.apps.batch.run import Watcher

    reading = show_progress if sys.stderr.isatty() else None
    progress = _Progress(batch.wide)
    return batch.run(Watcher(reading, progress.skipped, progress.show))


class _Progress:
    """A line that rewrites itself on a terminal. In a log, a line every ten seconds."""

    def __init__(self, is_grid: bool) -> None:
        self._is_grid = is_grid
        self._statuses: Counter[str] = Counter()
        self._failures: set[str] = set()
        self._skipped: set[str] = set()
        self._shown: float | None = None
        self._wipe = "\r\x1b[K" if sys.stderr.isatty() else ""

    def skipped(self, files: "list[SkippedFile]") -> None:
        self._skipped = {file.source for file in files}
        list_files("skipped", files, sys.stderr)

    def show(self, rows: "Sequence[Row]", table: "Sequence[Row]") -> None:
        total = len(table)
        new = rows[self._statuses.total() :]
        self._statuses.update(row.outcome if self._is_grid else row.status.replace("_", " ") for row in new)
        for row in new:
            why = row.answer.partition("\n")[0]
            if row.status == "stopped" and not row.session and why not in self._failures:
                self._failures.add(why)
                print(self._wipe + one_line(why), file=sys.stderr)
            if row.status == "error" and why not in self._failures and row.file not in self._skipped:
                self._failures.add(why)
                on = f" on {row.file}" if row.file else ""
                print(self._wipe + one_line(f"Question {row.id} failed{on}: {why}"), file=sys.stderr)
        ended = len(rows) == total
        if self._shown is None or ended or time.monotonic() - self._shown >= (0.1 if self._wipe else 10):
            self._shown = time.monotonic()
            tally = ", ".join(f"{number:,} {status}" for status, number in sorted(self._statuses.items()))
            line = f"{len(rows):,} of {total:,} {'cells' if self._is_grid else 'rows'}" + (
                f": {tally}" if tally else ""
            )
            print(
                self._wipe + line, end="" if self._wipe and not ended else "\n", file=sys.stderr, flush=True
            )
