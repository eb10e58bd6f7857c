"""The documents that new questions are asked of: the chosen folders, and how far they have been read."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Any

from notebound.apps.conversation import recent
from notebound.base.config.options import Options, is_storable
from notebound.base.config.paths import resolved
from notebound.base.system.threads import in_thread
from notebound.documents.library import Library, Passage, Unreadable, analyse
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.sentences import split_sentences
from notebound.errors import NoteboundError, UsageError
from notebound.notes.sources import open_library

_LISTED, _HITS = 100, 20


class Desk:
    def __init__(self, options: Options) -> None:
        remembered = [path for path in recent.last_folders() if Path(path).exists()]
        self.options = options if options.documents else options.on(remembered)
        self.library = open_library(self.options, Path())
        self._progress: tuple[int, int] | None = None
        self._failure = ""
        self._read: Library | None = None
        """The library, once it can be listed without waiting."""
        self._readings = 0
        self._reading: asyncio.Task[None] | None = None

    def status(self) -> dict[str, Any]:
        return {
            "folders": self.options.documents,
            "count": len(self._read.files()) if self._read else 0,
            "reading": self._progress,
            "readings": self._readings,
            "failure": self._failure,
        }

    async def add(self, folder: str) -> None:
        """A path may come in quotation marks, as a file manager copies it."""
        self._choose(self.options.updated(folder=[*self.options.documents, folder.strip().strip("\"'")]))
        await self.refresh()

    async def remove(self, folder: str) -> None:
        kept = [path for path in self.options.documents if path != folder and Path(path).exists()]
        self._choose(self.options.on(kept))
        await self.refresh()

    async def refresh(self, retry: bool = False) -> None:
        """Returns at once. `status` tells how far the reading has come."""
        self._progress = (0, 0)
        self._reading = asyncio.create_task(self._refresh(self.library, retry))

    def documents(self, words: str = "", start: int = 0) -> dict[str, Any]:
        """Some of the names that hold all the words, and what could not be read."""
        library = self._read
        names = sorted(library.files(), key=str.casefold) if library else []
        wanted = words.casefold().split()
        names = [name for name in names if all(word in name.casefold() for word in wanted)]
        return {
            "names": names[start : start + _LISTED],
            "total": len(names),
            "most": _LISTED,
            "skipped": library.skipped() if library else [],
            "partly_read": library.warnings() if library else [],
        }

    def search(self, words: str) -> list[dict[str, Any]]:
        """The best sentence of each passage that has these words."""
        library = self._read
        hits = []
        for passage in library.search(words, _HITS) if library and words.strip() else ():
            start, end = _best_sentence(passage, words)
            with suppress(Unreadable):
                place = self.library.document(passage.source).place(passage.start + start)
                found = {"source": passage.source, "quote": passage.text[start:end], "line": place.line}
                hits.append(found | {"where": place.in_source(passage.source), "headers": place.headers})
        return hits

    def _choose(self, options: Options) -> None:
        self.library = open_library(options, Path())
        self.options, self._read = options, None
        recent.keep_folders(options.documents)

    async def _refresh(self, library: Library, retry: bool) -> None:
        task = asyncio.current_task()

        def progress(done: int, total: int) -> None:
            if library is self.library:
                self._progress = done, total

        try:
            await in_thread(lambda: library.refresh(progress, retry=retry))
            failure = ""
        except (NoteboundError, OSError) as error:
            failure = str(error)
        if task is self._reading:
            self._read = None if failure else library
            self._progress, self._failure, self._readings = None, failure, self._readings + 1


def _best_sentence(passage: Passage, words: str) -> tuple[int, int]:
    language, text = passage.language or DEFAULT, passage.text
    wanted = set(analyse(words, language))
    return max(
        split_sentences(text),
        key=lambda span: len(wanted.intersection(analyse(text[span[0] : span[1]], language))),
        default=(0, len(text)),
    )


def browse(folder: str = "~") -> dict[str, Any]:
    """The folders in a folder, to choose from: a page cannot learn a path from the system's own dialog."""
    path = resolved(folder.strip().strip("\"'") or "~")
    try:
        inside = [each for each in path.iterdir() if not each.name.startswith(".") and each.is_dir()]
    except OSError as error:
        raise UsageError(f"Cannot open {path}: {error.strerror}. Check the path.") from error
    named = sorted((each.name.casefold(), each.name, str(each)) for each in inside if is_storable(str(each)))
    return {"path": str(path), "parent": str(path.parent), "folders": [each[1:] for each in named]}
