"""A batch: many questions on one index, each in a session of its own beside the table.

The sessions are the record, and the table is derived from them. So resuming is only running it again.
"""

import logging
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby, islice, zip_longest
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import asdict, replace

from notebound.answering.neural.meaning import is_ready
from notebound.answering.process import PROCESS
from notebound.apps.batch.executors import dask_cluster, local_processes
from notebound.apps.batch.jobs import Job, finished, run_job, without_caps
from notebound.apps.batch.questions import Question
from notebound.apps.batch.rows import Row
from notebound.apps.batch.tables import Table
from notebound.apps.conversation.opening import unattended_agent
from notebound.apps.report.files import check_replaceable
from notebound.base.config.home import make_private
from notebound.base.config.options import KEYLESS, Options
from notebound.documents.library import Library, SkippedFile
from notebound.documents.library.own_files import WRITTEN_BY_US
from notebound.documents.library.records import short_hash
from notebound.documents.library.roots import Roots
from notebound.documents.library.rules import BATCH_SESSIONS
from notebound.errors import NoteboundError, StorageError, UsageError, cannot_write

_IN_FLIGHT_ON_A_CLUSTER = 256
_SECONDS_BETWEEN_WRITES = 2.0


@dataclass(frozen=True)
class Watcher:
    reading: Callable[[int, int], None] | None
    skipped: Callable[[list[SkippedFile]], None]
    answering: Callable[[Sequence[Row], Sequence[Row]], None]
    """Given the rows that are done and the whole table: before the first question, and after each."""


@dataclass(frozen=True)
class Batch:
    questions: Sequence[Question]
    options: Options
    output: Path
    per_file: bool = False
    seeds: int = 1
    jobs: int | None = None
    cluster: str | None = None
    budget: float | None = None
    """For the whole table, over all its runs."""
    wide: bool = False
    """Whether a CSV file has a line for each document, in place of one for each answer."""
    writes: bool = True
    """False where `output` only names the sessions."""
    lenders: Sequence[Path] = ()
    """The sessions of other batches. A question that one of them has asked is copied, and not asked again."""
    stop: Future[Row] | None = None
    """An exception that is set on it ends the batch at once, even while a model hangs."""

    @property
    def sessions(self) -> Path:
        return self.output.with_name(self.output.name + BATCH_SESSIONS)

    def run(self, watcher: Watcher) -> list[Row]:
        table = Table(self.output, self.options.documents, wide=self.wide)
        # An agent refuses a wrong folder, model or tool, and makes the tools' paths absolute.
        options = unattended_agent(self.options).options
        if self.budget:  # No one question may pass it either, and a model with no prices is refused.
            options = options.updated(max_cost=min(self.budget, options.max_cost or self.budget))
        with ExitStack() as stack:
            stack.callback(self._claim().release)
            library = PROCESS.library(self.options, self.sessions)
            if self.cluster:
                shared = [*map(Path, self.options.documents), self.sessions]
                width = self.jobs or _IN_FLIGHT_ON_A_CLUSTER
                executor = stack.enter_context(dask_cluster(self.cluster, shared))
            else:
                width = self.jobs or min(os.cpu_count() or 1, 8)
                executor = stack.enter_context(local_processes(width))
            # On this machine the library has the same kind of processes, one for each core.
            library.refresh(watcher.reading, executor if self.cluster else None)
            watcher.skipped(library.skipped())
            for warning in library.unmatched():
                logging.getLogger("notebound").warning(warning)
            if self.options.folder and not library.files():
                raise UsageError(
                    f"{' or '.join(self.options.documents)} holds nothing that can be read. Check --folder."
                )
            plan = list(self._plan(options, library))
            answer = partial(_answer, executor, width, self.budget, self.stop or Future())
            return _fill(table if self.writes else None, plan, answer, watcher)

    def _claim(self) -> FileLock:
        if self.writes and not self.sessions.is_dir():
            check_replaceable(self.output, b"")
        lock = FileLock(self.sessions / ".lock", timeout=0)
        try:
            self.sessions.mkdir(parents=True, exist_ok=True)
            make_private(self.sessions)
            lock.acquire()
        except Timeout:
            raise StorageError(f"Another batch is writing {self.output}. Wait for it to end.") from None
        except OSError as error:
            raise cannot_write(self.sessions, error, "Check --output.") from error
        return lock

    def _plan(self, common: Options, library: Library) -> Iterator[Job | Row]:
        """Every row of the table in order. A document that cannot be read has its row at once."""
        unreadable = {file.source: file.reason for file in library.skipped() if file.reason != WRITTEN_BY_US}
        files: Sequence[str | None] = sorted({*library.files(), *unreadable}) if self.per_file else [None]
        digests, whole = library.digests(), library.fingerprint()
        # Answers that words alone gave are not kept once the small models are there.
        by_meaning = ["meaning"] if is_ready(common.meaning) and common.model in KEYLESS else []
        lent: dict[str, list[Path]] = {}
        for session in (session for lender in self.lenders for session in lender.glob("[!.]*")):
            lent.setdefault(session.name, []).append(session)
        for file in files:
            rows = [
                Row(q.id, q.text, file, seed, heading=q.heading)
                for q in self.questions
                for seed in range(1, self.seeds + 1)
            ]
            if file in unreadable:
                yield from (row.failed(f"Not read: {unreadable[file or '']}") for row in rows)
                continue
            # A document's sessions do not depend on what else is in its folder.
            own = (
                replace(common.on([str(library.path(file))]), include=(), exclude=(), collections=())
                if file
                else common
            )
            identity, digest = _identity(own), digests[file] if file else whole
            for row in rows:
                key = short_hash(ascii((row.question, row.seed, identity, digest, *by_meaning)))
                job = Job(row, common, str(self.sessions / key), whole, digest)
                if key in lent and not finished(job):
                    _borrow(job, lent[key])
                yield job


def _borrow(job: Job, same: list[Path]) -> None:
    """It is a copy, so that deleting either batch takes all of its own and nothing of the other's."""
    if ended := next((path for path in same if finished(replace(job, session=str(path)))), None):
        shutil.copytree(ended, job.session, dirs_exist_ok=True)


def leaving_out(options: Options, questions: Path) -> Options:
    """The questions are no evidence, even when they lie among the documents."""
    if (name := Roots(options.documents).name(questions)) is None:
        return options
    return replace(options, exclude=(*options.exclude, only(name)))


def only(name: str) -> str:
    """The pattern that fits this document and no other."""
    return "/" + re.sub(r"[][*?\\ ]", r"\\\g<0>", name)


def _identity(options: Options) -> list[tuple[str, object]]:
    """Only what was set, so that a release which adds an option still finds a batch's sessions."""
    defaults = asdict(Options())
    return sorted(item for item in asdict(without_caps(options)).items() if item[1] != defaults[item[0]])


def _fill(
    table: Table | None,
    plan: list[Job | Row],
    answer: Callable[[list[Job], float], Iterator[tuple[Job, Row]]],
    watcher: Watcher,
) -> list[Row]:
    rows = [item if isinstance(item, Row) else finished(item) or item.row for item in plan]
    waiting: dict[str, list[tuple[int, Job]]] = {}
    for index, item in enumerate(plan):
        if isinstance(item, Job) and rows[index] is item.row:
            waiting.setdefault(item.session, []).append((index, item))
    done = [row for row in rows if row.status != "not_asked"]
    if table:
        table.check(rows)
    watcher.answering(done, rows)
    due, spent = 0.0, sum({row.session: row.usage.cost or 0 for row in done}.values())
    try:
        for job, row in answer([same[0][1] for same in waiting.values()], spent):
            for index, twin in waiting[job.session]:  # A question that is listed twice is asked once.
                rows[index] = copy = replace(row, id=twin.row.id, heading=twin.row.heading)
                done.append(copy)
            if table and (began := time.monotonic()) >= due:
                table.write(rows)
                due = began + max(_SECONDS_BETWEEN_WRITES, 20 * (time.monotonic() - began))
            watcher.answering(done, rows)
    finally:
        if table and done:
            table.write(rows)
    return rows


def _answer(
    executor: Executor, width: int, budget: float | None, stop: Future[Row], jobs: list[Job], spent: float
) -> Iterator[tuple[Job, Row]]:
    queue = iter(_spread(jobs, width))
    running: dict[Future[Row], Job] = {}
    while True:
        room = 0 if budget and spent >= budget else width - len(running)
        running |= {executor.submit(run_job, job): job for job in islice(queue, room)}
        if not running:
            break
        for future in wait([*running, stop], return_when=FIRST_COMPLETED).done:
            if future is stop:
                stop.result()
            job = running.pop(future)
            row = _row(future, job)
            spent += row.usage.cost or 0
            yield job, row
    why = f"The budget of {budget or 0:g} is spent. To go on, run it again with a larger one."
    yield from ((job, replace(job.row, status="stopped", answer=why)) for job in queue)


def _spread(jobs: list[Job], width: int) -> Iterator[Job]:
    """Each worker starts on a document of its own, so that no two embed the same one."""
    documents = [list(own) for _, own in groupby(jobs, lambda job: job.row.file)]
    for first in range(0, len(documents), width):
        yield from filter(None, chain.from_iterable(zip_longest(*documents[first : first + width])))


def _row(future: Future[Row], job: Job) -> Row:
    """Wrong usage or a lost cluster would fail every question alike, and ends the batch."""
    try:
        return future.result()
    except (UsageError, CancelledError):
        raise
    except Exception as error:
        why = str(error) if isinstance(error, NoteboundError) else f"{type(error).__name__}: {error}"
        return job.row.failed(why)
