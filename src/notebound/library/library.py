"""A folder of documents that can be listed, read and searched."""

import stat
import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from notebound import home
from notebound.errors import NoteboundError
from notebound.library.document import Document, Unreadable
from notebound.library.folder import Listing, Skipped, cannot_open
from notebound.library.index import Clause, Clauses, Field, Searcher
from notebound.library.languages import DEFAULT, detect_language
from notebound.library.passages import Passage, split_passages
from notebound.library.records import short_hash
from notebound.library.sources import Sources
from notebound.library.stamps import Stamp, stamp_of
from notebound.library.store import Snapshot, Store, is_damage
from notebound.library.terms import analyse, stop_terms
from notebound.library.texts import Outcome, Texts

if TYPE_CHECKING:
    from concurrent.futures import Executor

Progress = Callable[[int, int], None]
_Result = TypeVar("_Result")
_REMEMBERED_CHARS = 20_000_000


class Library:
    """Safe to share between threads, and its folder between processes.

    `folder` may be one file, or None for attached files only. `include` and `exclude` are patterns as in
    `.gitignore`. `ignore` names session folders. Listing and searching see the files as of the last
    `refresh`, and make the first one themselves; `document` always sees them as they are now.
    """

    def __init__(
        self,
        folder: Path | None,
        *,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        ocr: bool = True,
        ignore: Sequence[Path] = (),
        attached: Sequence[Path] = (),
    ) -> None:
        self._sources = Sources(folder, include, exclude, ignore)
        for path in attached:
            self._sources.attach(path)
        identity = (str(self._sources.root or list(map(str, attached))), list(include), list(exclude), ocr)
        self._index_folder = home.cache_folder() / "indexes" / short_hash(repr(identity))
        self._texts = Texts(home.cache_folder() / "texts", ocr=ocr)
        self._refreshing = threading.RLock()
        self._snapshot: Snapshot | None = None
        self._listing = Listing()
        self._remembering = threading.Lock()
        self._recent: OrderedDict[Path, tuple[Stamp, Document, str]] = OrderedDict()
        self._recent_chars = 0

    def attach(self, path: Path) -> str:
        """Adds a file from elsewhere and returns its source. It is searchable after the next refresh."""
        with self._refreshing:
            return self._sources.attach(path)

    def refresh(self, progress: Progress | None = None, executor: "Executor | None" = None) -> None:
        """Brings the index up to date. `progress(done, total)` is called only while files are read."""
        with self._refreshing:
            listing = self._sources.list()
            snapshot = self._snapshot or self._store.open()
            if snapshot is None or snapshot.stale(listing.stamps):
                try:
                    with self._store.locked():
                        snapshot = self._update(listing, progress, executor)
                except (OSError, ValueError) as error:
                    raise NoteboundError(
                        f"Cannot write the index in {self._index_folder}: {error}. "
                        "Free some space there, or set NOTEBOUND_HOME to a folder that you can write to."
                    ) from error
            self._snapshot, self._listing = snapshot, listing

    def files(self) -> list[str]:
        return [source for source, entry in self._current().entries.items() if not entry.reason]

    def titles(self) -> dict[str, str]:
        """Each readable source's title, which is empty where the document has none."""
        return {source: entry.title for source, entry in self._current().entries.items() if not entry.reason}

    def languages(self) -> list[str]:
        """The languages of the documents, commonest first. Never empty."""
        return list(self._current().languages) or [DEFAULT]

    def skipped(self) -> list[Skipped]:
        """The files that someone might expect to be searched, and are not."""
        entries = self._current().entries.items()
        unreadable = [Skipped(source, entry.reason) for source, entry in entries if entry.reason]
        return sorted([*unreadable, *self._listing.skipped])

    def ignored(self) -> list[Skipped]:
        """What was never a document, such as `.git/`, and what `include` and `exclude` leave out."""
        self._current()
        return sorted(self._listing.ignored)

    def warnings(self) -> list[Skipped]:
        """The files that were read only in part."""
        entries = self._current().entries.items()
        return [Skipped(source, "; ".join(entry.warnings)) for source, entry in entries if entry.warnings]

    def fingerprint(self) -> str:
        """Changes when the name or the text of any document does."""
        return self._current().fingerprint

    def path(self, source: str) -> Path:
        return self._sources.path(source)

    def document(self, source: str) -> Document:
        """The file's current content. Raises `Unreadable` with the reason."""
        return self._read(source)[0]

    def digest(self, source: str) -> str | None:
        """A short hash of the document's current text, or None if it can no longer be read."""
        try:
            return self._read(source)[1]
        except Unreadable:
            return None

    def passages(self, source: str) -> list[Passage]:
        document = self.document(source)
        return list(split_passages(source, document, detect_language(document.text)))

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
        clauses = _clauses(query, self.languages()) if isinstance(query, str) else list(query)
        return self._ask(lambda searcher: searcher.search(clauses, limit, sources, openings))

    def frequency(self, term: str, field: Field = "body") -> int:
        """The number of passages that hold the term."""
        return self._ask(lambda searcher: searcher.frequency(term, field))

    def passage_count(self) -> int:
        return self._current().searcher.passage_count()

    @cached_property
    def _store(self) -> Store:
        return Store(self._index_folder, self._texts.recipe)

    def _current(self) -> Snapshot:
        while self._snapshot is None:
            self.refresh()
        return self._snapshot

    def _ask(self, question: Callable[[Searcher], _Result]) -> _Result:
        """Damage that the seal cannot see, such as a failing disk's, shows only here."""
        searcher = self._current().searcher
        try:
            return question(searcher)
        except BaseException as error:
            if not is_damage(error):
                raise
        with self._refreshing:
            self._store.discard()
            self._snapshot = None
            return question(self._current().searcher)

    def _update(self, listing: Listing, progress: Progress | None, executor: "Executor | None") -> Snapshot:
        # Another process may have done the work while this one waited for the lock.
        base = self._store.open()
        stale = base.stale(listing.stamps) if base else list(listing.stamps)
        if base and not stale:
            return base
        files = {
            source: (Path(listing.paths[source]), listing.stamps[source])
            for source in sorted(stale)
            if source in listing.stamps
        }
        if self._sources.root:
            for source in set(stale) - files.keys():
                self._texts.forget(self._sources.root / source)

        def read() -> Iterator[tuple[str, Stamp, Outcome]]:
            if progress and files:
                progress(0, len(files))
            for done, (source, outcome) in enumerate(outcomes, 1):
                yield source, listing.stamps[source], outcome
                if progress:
                    progress(done, len(files))

        with closing(self._texts.read_many(files, executor)) as outcomes:
            return self._store.update(base, stale, read())

    def _read(self, source: str) -> tuple[Document, str]:
        path = self._sources.find(source)
        try:
            status = path.stat()
        except OSError as error:
            raise Unreadable(cannot_open(error)) from error
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("a folder, not a file" if path.is_dir() else "not an ordinary file")
        stamp = stamp_of(status)
        with self._remembering:
            if (known := self._recent.get(path)) and known[0] == stamp:
                self._recent.move_to_end(path)
                return known[1:]
        document = self._texts.read(path, stamp)
        if isinstance(document, str):
            raise Unreadable(document)
        digest = short_hash(document.text)
        with self._remembering:
            if known := self._recent.pop(path, None):
                self._recent_chars -= len(known[1].text)
            while self._recent and self._recent_chars > _REMEMBERED_CHARS:
                self._recent_chars -= len(self._recent.popitem(last=False)[1][1].text)
            self._recent[path] = stamp, document, digest
            self._recent_chars += len(document.text)
        return document, digest


def _clauses(query: str, languages: Sequence[str]) -> list[tuple[Clause, ...]]:
    """Each word in every field, by the best of its stems in the folder's languages."""
    weights: dict[Field, float] = {"body": 1.0, "title": 0.5, "headings": 0.3, "name": 0.3}
    words = list(dict.fromkeys(zip(*(analyse(query, language) for language in languages), strict=True)))
    stop = stop_terms(languages[0])
    telling = [stems for stems in words if stems[0] not in stop] or words
    return [
        tuple(Clause((stem,), field, weight) for stem in dict.fromkeys(stems))
        for stems in telling
        for field, weight in weights.items()
    ]
