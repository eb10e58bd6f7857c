"""Fetching the small models. It runs in a process of its own, so that Cancel ends it at once."""

import asyncio
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from notebound.answering.neural.catalogue import FOR_QUESTIONS, Local, missing
from notebound.answering.neural.meaning import has_been, is_first_time
from notebound.answering.neural.runtime import no_runtime
from notebound.apps.batch.executors import local_processes
from notebound.apps.servers.app.stored import choices
from notebound.apps.servers.app.wording import for_the_page
from notebound.errors import NoteboundError


class Fetch(Struct):
    missing: int
    megabytes: int
    """Of those that are missing, or of all that this fetch brings."""
    fetched: int | None
    """The megabytes so far, while it runs."""
    offered: bool
    failure: str


class SmallModels:
    def __init__(self, *, wanted: bool) -> None:
        self._is_wanted = wanted
        self._fetching: list[Local] = []
        self._failure = ""
        self._task: asyncio.Task[None] | None = None

    def status(self) -> Fetch:
        absent = missing(FOR_QUESTIONS)
        models = self._fetching or absent
        fetched = sum(map(_megabytes_here, models)) if self._fetching else None
        offered = self._is_wanted and bool(absent) and not has_been("asked") and not no_runtime()
        return Fetch(len(absent), sum(model.megabytes for model in models), fetched, offered, self._failure)

    async def take_up(self) -> None:
        """A fetch that the end of the app cut short goes on."""
        if self._is_wanted and choices().read().fetching:
            await self.decide(fetch=True)

    async def decide(self, fetch: bool) -> None:
        """Declining also cancels a fetch. What it has brought stays, for the next."""
        is_first_time("asked")  # Not at the start: the page shows the offer only once it has a folder.
        self._failure = (no_runtime() or "") if fetch else ""
        _remember(fetching=fetch and not self._failure)
        if not fetch:
            await self.close()
        elif not (self._fetching or self._failure):
            self._fetching = missing(FOR_QUESTIONS)
            self._task = asyncio.create_task(self._fetch())

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._fetching = []

    async def _fetch(self) -> None:
        try:
            with local_processes(1) as process:
                for model in self._fetching:
                    await asyncio.wrap_future(process.submit(_prepare, model))
        except (NoteboundError, OSError) as error:
            self._failure = for_the_page(str(error))
        finally:
            self._fetching = []
        _remember(fetching=False)


def _prepare(model: Local) -> None:
    from huggingface_hub.utils.tqdm import disable_progress_bars

    from notebound.answering.neural.prepare import prepare

    disable_progress_bars()
    prepare(model)


def _remember(*, fetching: bool) -> None:
    with choices().changing() as chosen:
        chosen.fetching = fetching


def _megabytes_here(model: Local) -> int:
    with suppress(FileNotFoundError):  # The draft has just become the model.
        if not model.folder.is_dir():
            files = Path(f"{model.folder}.partial", "download").rglob("*")
            size = sum(path.stat().st_size for path in files) // 10**6
            return min(size, model.megabytes or size)
    return model.megabytes
