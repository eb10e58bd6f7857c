"""Gets a file's text: from the cache, or at once for a plain file, or else from a worker process."""

import os
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from notebound.documents import readers
from notebound.documents.library import copies, records
from notebound.documents.library.stamps import Stamp, settle, size_of
from notebound.documents.readers import limits
from notebound.documents.readers.pdf.ocr import PAGES
from notebound.documents.readers.pdf.ocr import setup as ocr_setup
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from notebound.base.system.workers import Workers

TIME_LIMIT = 120.0
"""Seconds for one file, or for one page of a scan. A report of 1,000 pages takes about ten."""
_WORTH_CACHING = 100_000
"""Bytes of a plain file, from which finding its sections again would hold up each question."""
_REMOTE_READS = 256

Outcome = Document | str
"""A file's text, or the reason why it has none."""


class _Cached(Struct, frozen=True):
    stamp: Stamp
    recipe: str
    outcome: Outcome


class Texts:
    """Damage is cached too, or a file that hangs its reader would hold up every question."""

    def __init__(self, *, ocr: bool) -> None:
        self._ocr = ocr

    @cached_property
    def recipe(self) -> str:
        """All that decides a file's text, apart from the file."""
        return f"readers {readers.VERSION}, ocr {self._ocr and ocr_setup()}"

    def read(self, path: Path, stamp: Stamp) -> Outcome:
        is_plain = readers.is_plain(path)
        if is_plain and size_of(stamp) < _WORTH_CACHING:
            settle(stamp)
            return _extract(path, self._ocr)
        outcome = self._load(path, stamp)
        if outcome is None:
            settle(stamp)
            pages = _prepared(path, stamp)
            outcome = (
                _extract(path, self._ocr) if is_plain else _extract_alone(path, self._ocr, pages, TIME_LIMIT)
            )
            with suppress(OSError):
                self._save(path, stamp, outcome)
        return outcome

    def read_many(
        self, files: Mapping[str, tuple[Path, Stamp]], executor: "Executor | None"
    ) -> Generator[tuple[str, Outcome], None, None]:
        """Yields each source as it is ready. Close the iterator to stop the workers."""
        unread = {
            source: (path, stamp)
            for source, (path, stamp) in files.items()
            if not readers.is_plain(path) and self._load(path, stamp) is None
        }
        unopened: dict[str, Outcome] = {}
        with ExitStack() as stack:
            reading = self._read_into_cache(unread, unopened, executor, stack) if unread else ()
            for source, (path, stamp) in files.items():
                if source not in unread:
                    yield source, self.read(path, stamp)
            for source in reading:
                yield source, unopened.get(source) or self.read(*files[source])

    def forget(self, path: Path) -> None:
        """Makes the file be read again. The pages that OCR has read stay."""
        self._file(path).unlink(missing_ok=True)

    def _read_into_cache(
        self,
        files: Mapping[str, tuple[Path, Stamp]],
        unopened: dict[str, Outcome],
        executor: "Executor | None",
        stack: ExitStack,
    ) -> Iterator[str]:
        """Starts at once. Text waits on disk, so memory stays flat and an interruption loses little."""
        from notebound.base.system.workers import Workers, in_threads

        workers = stack.enter_context(closing(Workers(TIME_LIMIT)))

        def read(source: str) -> None:
            path, stamp = files[source]
            settle(stamp)
            pages = _prepared(path, stamp)
            if executor:
                outcome = executor.submit(_extract_alone, path, self._ocr, pages, TIME_LIMIT).result()
            else:
                outcome = _extract_in(workers, path, self._ocr, pages)
            if was_not_opened(outcome):
                unopened[source] = outcome
            self._save(path, stamp, outcome)

        # The largest go first, so that no core is left alone with one at the end.
        largest_first = sorted(files, key=lambda source: -size_of(files[source][1]))
        return stack.enter_context(in_threads(read, largest_first, _REMOTE_READS if executor else _cores()))

    def _load(self, path: Path, stamp: Stamp) -> Outcome | None:
        cached = records.load(self._file(path), _Cached)
        return cached.outcome if cached and (cached.stamp, cached.recipe) == (stamp, self.recipe) else None

    def _save(self, path: Path, stamp: Stamp, outcome: Outcome) -> None:
        if not was_not_opened(outcome):
            records.save(self._file(path), _Cached(stamp, self.recipe, outcome))

    def _file(self, path: Path) -> Path:
        return copies.folder_of(path) / ("text" if self._ocr else "text-without-ocr")


def _prepared(path: Path, stamp: Stamp) -> Path | None:
    with suppress(OSError):
        return copies.prepare(path, stamp)
    return None


def was_not_opened(outcome: Outcome) -> bool:
    """As when its folder was renamed or its disk was away, neither of which changes a file's stamp."""
    return isinstance(outcome, str) and outcome.startswith(readers.CANNOT_OPEN)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _extract(path: Path, ocr: bool) -> Outcome:
    try:
        return readers.read_document(path, ocr=ocr)
    except Unreadable as refusal:
        return str(refusal)


def _extract_capped(path: Path, ocr: bool, pages: Path | None) -> Outcome:
    limits.cap_memory()
    PAGES.set(pages)
    return _extract(path, ocr)


def _extract_in(workers: "Workers", path: Path, ocr: bool, pages: Path | None) -> Outcome:
    try:
        return workers.run(_extract_capped, path, ocr, pages)
    except Unreadable as failure:
        return f"{failure}; `notebound index` tries it again"


def _extract_alone(path: Path, ocr: bool, pages: Path | None, time_limit: float) -> Outcome:
    from notebound.base.system.workers import Workers

    with closing(Workers(time_limit)) as workers:
        return _extract_in(workers, path, ocr, pages)
