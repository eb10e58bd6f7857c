"""The documents that new questions are asked of: the chosen folders, the dropped files and the ticks."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from notebound.answering.process import PROCESS
from notebound.apps.conversation import recent
from notebound.apps.servers.app import dropped
from notebound.apps.servers.app.answers import Quote
from notebound.apps.servers.app.passages import nearest
from notebound.apps.servers.app.stored import choices
from notebound.apps.servers.app.wording import for_the_page
from notebound.base.config.options import Options
from notebound.base.system.threads import in_thread
from notebound.documents.library import Library, SkippedFile, cache
from notebound.errors import NoteboundError

_LISTED, _HITS = 100, 20
_SECONDS_BETWEEN_LOOKS = 2.0


class Shelf(Struct):
    folders: list[str]
    """Those that the user chose."""
    lost: list[str]
    """Those of them that cannot be reached now, and are not searched."""
    dropped: list[str]
    ticked: list[str]
    count: int
    reading: tuple[int, int] | None
    version: str
    """Changes when the list of documents, or any of them, does."""
    failure: str


class Listed(Struct):
    names: list[str]
    dates: dict[str, str]
    """Of those that have one."""
    total: int
    most: int
    skipped: list[SkippedFile]
    partly_read: list[SkippedFile]


class Desk:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.library = PROCESS.library(options)
        self.chosen = dropped.taken_from(options.documents or recent.last_folders())
        if options.documents:
            recent.keep_folders(tuple(self.chosen))
        self._lost: list[str] = []
        self._progress: tuple[int, int] | None = (0, 0)
        self._failure = self.version = ""
        self._read: Library | None = None
        """The library, once it can be listed without waiting."""
        self._reading: asyncio.Task[None] | None = None
        self._due = 0.0
        self.arrange()

    async def shelf(self) -> Shelf:
        """While a page keeps asking, the folders are looked over now and then."""
        if time.monotonic() >= self._due and (not self._reading or self._reading.done()):
            self._begin_reading(retry=False)
        return Shelf(
            folders=self.chosen,
            lost=self._lost,
            dropped=[path.name for path in dropped.files()],
            ticked=list(self.ticked()),
            count=len(self._read.files()) if self._read else 0,
            reading=self._progress,
            version=self.version,
            failure=self._failure,
        )

    def arrange(self) -> Options:
        """The options for new work, with the documents that are there now."""
        self._lost = [folder for folder in self.chosen if _is_lost(Path(folder))]
        present = [folder for folder in self.chosen if folder not in self._lost]
        options = self.options.on(dropped.added_to(present))
        if options != self.options:
            self.library = PROCESS.library(options)
            self.options, self._read, self._progress, self._due = options, None, (0, 0), 0
        return options

    async def add(self, folder: str) -> None:
        """A path may come in quotation marks, as a file manager copies it."""
        added = self.options.updated(folder=folder.strip().strip("\"'"))
        PROCESS.library(added)  # Refuses one that is not there.
        await self._choose([*self.chosen, *added.documents])

    async def remove(self, folder: str) -> None:
        await self._choose([path for path in self.chosen if path != folder])

    async def refresh(self, retry: bool = False) -> None:
        """Returns at once. `shelf` tells how far the reading has come."""
        self._progress = (0, 0)
        self._begin_reading(retry)

    def ticked(self) -> dict[str, str]:
        """The path of each ticked document that is there, by its name."""
        roots = self.library.roots
        paths = (path for path in map(Path, choices().read().ticks) if roots.holding(path) and path.is_file())
        return {str(roots.name(path)): str(path) for path in paths}

    async def tick(self, names: list[str], on: bool = True) -> None:
        paths = [str(path) for path in map(self.library.roots.path, names) if path]
        with choices().changing() as chosen:
            others = [path for path in chosen.ticks if path not in paths and not _is_deleted(Path(path))]
            chosen.ticks = others + paths if on else others

    async def clear_ticks(self) -> None:
        with choices().changing() as chosen:
            chosen.ticks = []

    async def welcome(self, path: Path) -> None:
        """Among ticked documents a dropped file is ticked too, or it would not be searched."""
        self.arrange()
        if self.ticked():
            await self.tick([str(path)])
        await self.refresh()

    async def delete_dropped(self, name: str) -> None:
        await self.tick([str(dropped.folder() / name)], on=False)
        await in_thread(lambda: dropped.delete(name))
        await self.refresh()

    def documents(self, words: str = "", start: int = 0) -> Listed:
        """Some of the names that hold all the words, and what could not be read."""
        if not (library := self._read):
            return Listed([], {}, 0, _LISTED, [], [])
        wanted = words.casefold().split()
        names = [name for name in library.files() if all(word in name.casefold() for word in wanted)]
        shown = sorted(names, key=str.casefold)[start : start + _LISTED]
        entries = library.entries()
        dates = {name: entries[name].dates[0] for name in shown if name in entries and entries[name].dates}
        return Listed(shown, dates, len(names), _LISTED, library.skipped(), library.warnings())

    def search(self, words: str) -> list[Quote]:
        return nearest(self._read, words, _HITS) if self._read and words.strip() else []

    async def _choose(self, folders: list[str]) -> None:
        self.chosen = dropped.taken_from(folders)
        recent.keep_folders(tuple(self.chosen))
        await self.refresh()

    def _begin_reading(self, retry: bool) -> None:
        self.arrange()
        self._reading = asyncio.create_task(self._refresh(self.library, retry))

    async def _refresh(self, library: Library, retry: bool) -> None:
        task, began = asyncio.current_task(), time.monotonic()

        def progress(done: int, total: int) -> None:
            if library is self.library:
                self._progress = done, total

        def read() -> str:
            library.refresh(progress, retry=retry)
            return f"{library.fingerprint()} {hash((*library.skipped(), *library.warnings()))}"

        try:
            version, failure = await in_thread(read), ""
        except (NoteboundError, OSError) as error:
            version, failure = "", for_the_page(str(error))
        if task is self._reading and library is self.library:
            # Looking over a large folder takes a twentieth of the time, unless files had to be read.
            looking = 0 if self._progress and self._progress[1] else time.monotonic() - began
            self._due = time.monotonic() + max(_SECONDS_BETWEEN_LOOKS, 20 * looking)
            self._read = None if failure else library
            self._progress, self._failure, self.version = None, failure, version


def _is_lost(path: Path) -> bool:
    with suppress(NoteboundError, OSError):
        cache.require_present([] if path.is_file() else [path])
        return not path.exists()
    return True


def _is_deleted(path: Path) -> bool:
    """A file whose folder is away may come back."""
    return path.parent.is_dir() and not path.exists()
