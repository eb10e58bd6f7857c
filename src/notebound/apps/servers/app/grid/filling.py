"""One run of a grid, in a thread. The page watches the cells arrive, and they are saved as they do."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace

import msgspec

from notebound.apps.batch.grid import grid_batch
from notebound.apps.batch.questions import Question
from notebound.apps.batch.rows import Row
from notebound.apps.batch.run import Watcher, only
from notebound.apps.servers.app.grid.saved import Asked, Saved, folders
from notebound.apps.servers.app.wording import for_the_page
from notebound.base.config.options import Options
from notebound.base.system.threads import in_thread
from notebound.errors import NoteboundError

_SECONDS_BETWEEN_SAVES = 1.0


class _Stopped(Exception):
    pass


class Filling:
    def __init__(self, saved: Saved, asked: Asked) -> None:
        self.saved, self.asked = saved, asked
        self.run = secrets.token_hex(4)
        self.done: Sequence[Row] = []
        """In the order in which they were."""
        self.table: Sequence[Row] = []
        self.failure = ""
        self._due = 0.0
        self._stop: Future[Row] = Future()
        saved.save(asked, saved.table())
        self._task = asyncio.create_task(in_thread(self._fill))

    @property
    def busy(self) -> bool:
        return not self._task.done()

    async def stop(self) -> None:
        if not self._stop.done():
            self._stop.set_exception(_Stopped())
        await asyncio.wait([self._task], timeout=1)

    def _fill(self) -> None:
        questions = [Question(str(number), text) for number, text in enumerate(self.asked.questions, 1)]
        lenders = [folder for folder in folders() if folder != self.saved.sessions]
        batch = grid_batch(questions, options_of(self.asked), self.saved.output)
        try:
            with suppress(_Stopped):
                batch = replace(batch, writes=False, lenders=lenders, stop=self._stop)
                batch.run(Watcher(lambda *_: self._end_if_stopped(), lambda _: None, self._take))
        except (NoteboundError, OSError) as error:
            self.failure = for_the_page(str(error))
        try:
            if self.table:
                self.saved.save(self.asked, list(self.table))
        except NoteboundError as error:
            self.failure = for_the_page(str(error))

    def _take(self, done: Sequence[Row], table: Sequence[Row]) -> None:
        self.done, self.table = done, table
        if (began := time.monotonic()) >= self._due:
            self.saved.save(self.asked, list(table))
            self._due = began + max(_SECONDS_BETWEEN_SAVES, 20 * (time.monotonic() - began))
        self._end_if_stopped()

    def _end_if_stopped(self) -> None:
        if self._stop.done():
            raise _Stopped


def options_of(asked: Asked) -> Options:
    patterns = tuple(map(only, asked.only))
    return msgspec.structs.replace(asked.options, include=patterns or asked.options.include)
