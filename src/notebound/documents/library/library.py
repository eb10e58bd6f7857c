"""A folder of documents that can be listed, read and searched."""

import os
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from notebound.documents.dating.period import Period
from notebound.documents.library import cache
from notebound.documents.library.bibliography import Bibliography
from notebound.documents.library.folder import Listing, SkippedFile
from notebound.documents.library.holdings import Holdings
from notebound.documents.library.index import Clauses, Field, Searcher, plain_clauses
from notebound.documents.library.own_files import WRITTEN_BY_US, is_ours
from notebound.documents.library.recent import Recent
from notebound.documents.library.records import short_hash
from notebound.documents.library.stamps import Stamp
from notebound.documents.library.store import Entry, OpenIndex, Store, is_damage
from notebound.documents.library.texts import Outcome, Texts
from notebound.documents.library.works import listed_works
from notebound.documents.text.document import Document
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.passages import Passage
from notebound.errors import Unreadable

if TYPE_CHECKING:
    from concurrent.futures import Executor

Progress = Callable[[int, int], None]
_SECONDS_BETWEEN_CHECKS = 0.005
_Result = TypeVar("_Result")


class Library:
    """Safe to share between threads, and its folder between processes.

    `folder` may be one file, a list of folders and files, or None for attached files only. `include` and
    `exclude` are patterns as in `.gitignore`. `ignore` names session folders, and `collections` keeps a
    Zotero library to some of its own. Listing and searching see the files as of the last `refresh`, and make
    the first one themselves; `document` always sees their text as it is now.
    """

    def __init__(
        self,
        folder: Path | Sequence[Path] | None,
        *,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        ocr: bool = True,
        ignore: Sequence[Path] = (),
        collections: Sequence[str] = (),
        recent: Recent | None = None,
    ) -> None:
        folders = [Path(folder)] if isinstance(folder, str | Path) else folder or ()
        self._holdings = Holdings(folders, include, exclude, ignore, collections)
        self.roots = self._holdings.roots
        identity = (
            sorted(str(root.path) for root in self.roots),
            list(include),
            list(exclude),
            ocr,
            *collections,
        )
        self._folders = [root.folder for root in self.roots]
        self._cached = cache.Cached(short_hash(repr(identity)))
        self.cache_folder = self._cached.derived
        """For what others work out from the documents, such as embeddings."""
        self._texts = Texts(ocr=ocr)
        self._refreshing = threading.RLock()
        self._opened: OpenIndex | None = None
        self._checked = 0.0
        self._listing = Listing()
        self._recent = recent or Recent(self._texts)
        self._bibliography: tuple[Listing, Bibliography] | None = None

    def attach(self, path: Path, source: str) -> None:
        """Adds a file from elsewhere. It is searchable after the next refresh."""
        with self._refreshing:
            self._holdings.attach(path, source)
        cache.sweep(if_due=True)

    def refresh(
        self, progress: Progress | None = None, executor: "Executor | None" = None, *, retry: bool = False
    ) -> None:
        """Brings the index up to date. `progress(done, total)` is called only while files are read.

        `executor` reads the files in place of local processes. `retry` also reads the unchanged files that
        could not be read in full last time. A folder that is away is an error, and loses nothing.
        """
        with self._refreshing:
            listing = self._holdings.list()
            cache.require_present(self._folders)
            self._cached.mark_used(self._folders)
            opened = self._opened or self._store.open()
            if opened is None or _stale(opened, listing) or retry:
                opened = self._store.written(lambda: self._update(listing, progress, executor, retry))
                cache.require_present(self._folders)
            if opened is not self._opened:
                cache.prune_beside(self._cached, self._folders)
            self._listing, self._opened = listing, opened
        cache.sweep(if_due=not retry)

    def files(self) -> list[str]:
        return [source for source, entry in self._current().entries.items() if not entry.reason]

    def dated(self, period: Period, sources: Iterable[str]) -> list[str]:
        """Those of them that have a date in the period, or a message, a day's entry or a row that has."""
        entries = self._current().entries
        return [source for source in sources if not period or any(map(period.holds, entries[source].dates))]

    def languages(self) -> list[str]:
        """The languages of the documents, commonest first. Never empty."""
        return list(self._current().languages) or [DEFAULT]

    def skipped(self) -> list[SkippedFile]:
        """The files that someone might expect to be searched, and are not."""
        entries = self._current().entries.items()
        unreadable = [SkippedFile(source, entry.reason) for source, entry in entries if entry.reason]
        return sorted([*unreadable, *self._listing.skipped])

    def ignored(self) -> list[SkippedFile]:
        """What was never a document, such as `.git/`, and what `include` and `exclude` leave out."""
        self._current()
        return sorted(self._listing.ignored)

    def warnings(self) -> list[SkippedFile]:
        """The files that were read only in part."""
        entries = self._current().entries.items()
        return [SkippedFile(source, "; ".join(entry.warnings)) for source, entry in entries if entry.warnings]

    def unmatched(self) -> list[str]:
        """A warning for each pattern of `include` and `exclude` that matches nothing."""
        self._current()
        return self._holdings.unmatched(self._listing)

    def fingerprint(self) -> str:
        """Changes when the name or the text of any document does."""
        return self._current().manifest.fingerprint

    def path(self, source: str) -> Path:
        return self._holdings.path(source)

    def file(self, source: str) -> Path:
        """Raises `Unreadable` for a source that is missing or left out."""
        return self._holdings.find(source)

    def document(self, source: str) -> Document:
        """The file's current content. Raises `Unreadable` with the reason."""
        try:
            document = self._recent.read(self._holdings.find(source))
        except Unreadable:
            cache.require_present(self._folders)
            raise
        if self._is_ours(source, document):
            raise Unreadable(WRITTEN_BY_US)
        return self.bibliography().describe(source, document)

    def bibliography(self) -> Bibliography:
        """As of the last refresh. Before the first, the files are listed but not indexed."""
        known, listing = self._bibliography, self._listing
        if known is None or known[0] is not listing:
            found = listing if self._opened else self._holdings.list()
            works = listed_works(found, self.cache_folder)
            known = self._bibliography = listing, Bibliography(works, found.paths)
        return known[1]

    def digests(self) -> dict[str, str]:
        """A short hash of each document's text, as of the last refresh."""
        return {source: entry.digest for source, entry in self._current().entries.items() if entry.digest}

    def entries(self) -> Mapping[str, Entry]:
        """Each file's language, length and the like, as of the last refresh."""
        return self._current().entries

    def search(
        self,
        query: str | Clauses,
        limit: int = 10,
        *,
        sources: Collection[str] | None = None,
        openings: bool = False,
    ) -> list[Passage]:
        """The best passages first. A string is plain words, never query syntax.

        With `openings`, only each document's first passage is searched, which gives one hit a document.
        """
        clauses = plain_clauses(query, self.languages()) if isinstance(query, str) else list(query)
        return self._ask(lambda searcher: searcher.search(clauses, limit, sources, openings))

    def frequency(self, term: str, field: Field = "body") -> int:
        """The number of passages that hold the term."""
        return self._ask(lambda searcher: searcher.frequency(term, field), _SECONDS_BETWEEN_CHECKS)

    def passage_count(self) -> int:
        return self._current().searcher.passage_count()

    @cached_property
    def _store(self) -> Store:
        return Store(self._cached.index, self._texts.recipe)

    def _is_ours(self, source: str, outcome: Outcome) -> bool:
        return isinstance(outcome, Document) and is_ours(outcome.text) and not self._holdings.is_named(source)

    def _current(self) -> OpenIndex:
        while self._opened is None:
            self.refresh()
        return self._opened

    def _ask(self, question: Callable[[Searcher], _Result], trusted_for: float = 0) -> _Result:
        """The index's files are looked over first, unless that was done in the last `trusted_for` seconds.

        Damage that their stamps do not show, such as a failing disk's, shows only as an error here.
        """
        opened = self._current()
        if is_due := time.monotonic() - self._checked >= trusted_for:
            self._checked = time.monotonic()
        try:
            if not (is_due and self._store.was_overwritten(opened)):
                return question(opened.searcher)
        except BaseException as error:
            if not is_damage(error):
                raise
        with self._refreshing:
            self._store.discard()
            self._opened = None
            return question(self._current().searcher)

    def _update(
        self, listing: Listing, progress: Progress | None, executor: "Executor | None", retry: bool
    ) -> OpenIndex:
        # Another process may have done the work while this one waited for the lock.
        base = self._store.open()
        stale = _stale(base, listing) if base else set(listing.stamps)
        if base and retry:
            for source in base.incomplete() & listing.paths.keys():
                self._texts.forget(Path(listing.paths[source]))
                stale.add(source)
        if base and not stale:
            return base
        if base:
            self._cached.forget([base.entries[source] for source in stale & base.entries.keys()])
        files = {
            source: (Path(listing.paths[source]), listing.stamps[source])
            for source in sorted(stale & listing.paths.keys())
        }

        def read() -> Iterator[tuple[str, Path, Stamp, Outcome]]:
            if progress and files:
                progress(0, len(files))
            for done, (source, outcome) in enumerate(outcomes, 1):
                yield source, *files[source], WRITTEN_BY_US if self._is_ours(source, outcome) else outcome
                if progress:
                    progress(done, len(files))

        with closing(self._texts.read_many(files, executor)) as outcomes:
            return self._store.update(base, stale, read())


def _stale(opened: OpenIndex, listing: Listing) -> set[str]:
    """What is new, changed or gone, and what could not be opened but now can."""
    back = (source for source in opened.unopened if os.access(listing.paths.get(source, ""), os.R_OK))
    return opened.stale(listing.stamps).union(back)
