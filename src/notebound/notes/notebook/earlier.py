"""What earlier sessions on the same folders cited. Only their journals hold the words.

So that a search need not read every journal, the cache has one character for each of a session's terms.
"""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from notebound.answering.understand.earlier_work import remembered_topic
from notebound.base.config import home
from notebound.base.config.options import KEYLESS, NO_NOTEBOOK, Options
from notebound.base.config.settings import Settings
from notebound.documents.library import Library, records
from notebound.documents.text.relevance import Query
from notebound.errors import UsageError
from notebound.evidence.values import Citation
from notebound.session.events import Start
from notebound.session.session import JOURNAL

_CACHE = "cited"
_ELSEWHERE = 2000
_Signs = dict[str, tuple[int, str]]
"""By a journal's path: when it was last written, and the signs of what it cites."""


class Cited(Struct, frozen=True):
    """The part of a `turn_result` that is remembered."""

    status: str
    question: str = ""
    sure: bool = False
    citations: list[Citation] = []


class _Result(Struct):
    time: str
    data: Cited


class _First(Struct):
    data: Start


class EarlierSessions:
    def __init__(self, options: Options, library: Library, own: Path | None) -> None:
        self._folders = set(options.documents)
        self._library = library
        self._own = str(own / JOURNAL) if own else ""

    def answers(self, terms: Iterable[str], most: int) -> Iterator[tuple[str, Cited]]:
        """Those of the sessions that hold most of the terms, each with its time. The latest come first."""
        wanted = _signs(terms)
        held = [
            (count, written, path)
            for path, (written, signs) in self._catalogue().items()
            if signs and path != self._own and ((count := sum(map(signs.__contains__, wanted))) or not wanted)
        ]
        for _, _, path in sorted(held, reverse=True)[:most]:
            yield from reversed(self._read(path))

    def _catalogue(self) -> _Signs:
        cache, language = self._library.cache_folder / _CACHE, self._library.languages()[0]
        known = records.load(cache, _Signs) or {}
        now: _Signs = {}
        for path in _journals():
            with suppress(OSError):
                written = os.stat(path).st_mtime_ns  # noqa: PTH116 - no Path for each of thousands
                if (entry := known.get(path)) is None or entry[0] != written:
                    said = [words for _, answer in self._read(path) for words in _words(answer)]
                    entry = written, _signs(Query(" ".join(said), language).terms)
                now[path] = entry
        if now != known:
            with suppress(OSError):
                records.save(cache, now)
        return now

    def _read(self, path: str) -> list[tuple[str, Cited]]:
        """Of closest passages, only the first. No answer from memory: it would revive a deleted one."""
        answers = []
        with suppress(OSError, msgspec.DecodeError), Path(path).open("rb") as file:
            options = msgspec.json.decode(file.readline(), type=_First).data.options
            is_ours = set(options.documents) == self._folders and options.notebook != NO_NOTEBOOK
            for line in file if is_ours else ():
                if b'"event":"turn_result"' in line[:100]:
                    result = msgspec.json.decode(line, type=_Result)
                    answer = result.data
                    if not answer.sure and options.model in KEYLESS:
                        answer = replace(answer, citations=answer.citations[:1])
                    if answer.status == "answered" and remembered_topic(answer.question) is None:
                        answers.append((result.time, answer))
        return answers


def register_session(folder: Path) -> None:
    """A session outside the data folder would not be found again."""
    if folder.parent != home.sessions_folder().resolve() and str(folder) not in (known := _elsewhere()):
        _keep_elsewhere([*known[-_ELSEWHERE:], str(folder)])


def forget_session(folder: Path) -> None:
    if str(folder) in (known := _elsewhere()):
        _keep_elsewhere([path for path in known if path != str(folder)])
    for cache in home.cache_folder().glob(f"derived/*/{_CACHE}"):
        signs = records.load(cache, _Signs) or {}
        left = {path: entry for path, entry in signs.items() if not path.startswith(f"{folder}{os.sep}")}
        with suppress(OSError):
            if left != signs:
                records.save(cache, left)


def _journals() -> Iterator[str]:
    root = home.sessions_folder().resolve()
    for name in os.listdir(root) if root.is_dir() else ():  # noqa: PTH208 - no Path for each
        yield f"{root}{os.sep}{name}{os.sep}{JOURNAL}"
    for folder in map(Path, _elsewhere()):
        yield from map(str, [folder / JOURNAL, *folder.glob(f"earlier/*/{JOURNAL}")])


def _elsewhere() -> list[str]:
    with suppress(UsageError):
        return Settings("recent.json").get("elsewhere", list[str], [])
    return []


def _keep_elsewhere(folders: list[str]) -> None:
    with suppress(UsageError, UnicodeError):  # Memory is no reason to fail a run.
        Settings("recent.json").set("elsewhere", folders or None)


def _words(answer: Cited) -> Iterator[str]:
    for citation in answer.citations:
        yield from (answer.question, citation.source, citation.quote)


def _signs(terms: Iterable[str]) -> str:
    return "".join(sorted({chr(zlib.crc32(term.encode(errors="replace")) % 0xD000) for term in terms}))
