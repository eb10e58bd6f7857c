"""The review grid, which fills in while the page watches. Its cells are sessions, so asking again resumes."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from starlette.responses import Response

from notebound.apps.batch.grid import grid_batch
from notebound.apps.batch.questions import Question
from notebound.apps.batch.rows import Row
from notebound.apps.batch.run import Watcher, only
from notebound.apps.batch.tables import Table
from notebound.apps.report.links import without_folders
from notebound.apps.servers.app import downloads
from notebound.apps.servers.app.answers import cited, verdict
from notebound.apps.servers.app.desk import Desk
from notebound.base.config.options import Options
from notebound.base.system.threads import in_thread
from notebound.documents.library.roots import Roots
from notebound.errors import NoteboundError, UsageError

FORMATS = (".xlsx", ".csv", ".jsonl")
_CELLS_AT_ONCE = 2000


class _Stopped(Exception):
    pass


class Grids:
    """One grid at a time: the latest."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._options = desk.options
        self._questions: list[Question] = []
        self._cells: Sequence[Row] = []
        """Those that are done, in the order in which they were."""
        self._table: Sequence[Row] = []
        self._number = 0
        self._stopping = False
        self._failure = ""
        self._task: asyncio.Task[None] | None = None

    @property
    def _busy(self) -> bool:
        return bool(self._task and not self._task.done())

    async def start(self, questions: str, scope: tuple[str, ...] = ()) -> None:
        if self._busy:
            raise UsageError("A grid is being filled in. Stop it first.")
        if not (lines := [line.strip() for line in questions.splitlines() if line.strip()]):
            raise UsageError("Write the questions first, one on each line.")
        if not (options := self._desk.options).documents:
            raise UsageError("A grid needs documents. Choose a folder under Documents.")
        self._options = replace(options, include=tuple(map(only, scope))) if scope else options
        self._questions = [Question(str(number), line) for number, line in enumerate(lines, 1)]
        self._cells, self._table, self._stopping, self._failure = [], [], False, ""
        self._number += 1
        self._task = asyncio.create_task(in_thread(lambda: self._fill(self._options)))

    async def stop(self) -> None:
        """It takes effect when the next cell is done."""
        self._stopping = True

    async def watch(self, number: int = 0, seen: int = 0) -> dict[str, Any]:
        """The cells after those that the page has `seen` of the grid with this number."""
        busy, first = self._busy, seen if number == self._number else 0
        here = self._options.documents == self._desk.options.documents
        return {
            "number": self._number if here else 0,
            "questions": [question.text for question in self._questions],
            "cells": [_shown(cell) for cell in self._cells[first : first + _CELLS_AT_ONCE] if here],
            "total": len(self._table),
            "busy": busy,
            "formats": FORMATS,
            "stopping": self._stopping,
            "failure": self._failure,
        }

    def download(self, ending: str, documents: bool = False) -> Response:
        table, roots = Table(Path(f"grid{ending}"), wide=True), Roots(self._options.documents)
        cells = [
            replace(cell, session=None, answer=cell.answer if cell.quotes else without_folders(cell.answer))
            for cell in self._table
        ]
        paths = {each.source: roots.path(each.source) for cell in cells for each in cell.quotes}
        quoted = {name: path for name, path in paths.items() if path and path.is_file()}
        return downloads.download(
            table.path.name, lambda locate: table.encoded(cells, locate), quoted if documents else None
        )

    def _fill(self, options: Options) -> None:
        def take(done: Sequence[Row], table: Sequence[Row]) -> None:
            self._cells, self._table = done, table
            if self._stopping:
                raise _Stopped

        try:
            with suppress(_Stopped):
                grid_batch(self._questions, options).run(Watcher(None, lambda _: None, take))
        except (NoteboundError, OSError) as error:
            self._failure = str(error)


def _shown(cell: Row) -> dict[str, Any]:
    return {
        "source": cell.file,
        "column": int(cell.id) - 1,
        "verdict": verdict(cell),
        "text": cell.brief if cell.status in ("answered", "not_found") else cell.answer.partition("\n")[0],
        "cited": cited(cell.quotes[0]) if cell.quotes else None,
    }
