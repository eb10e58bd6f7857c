"""Keeps one folder's index on disk in step with its files, across processes, interruptions and damage.

A manifest lists the files that the index holds, and seals the index with the stamps of its own files.
It is written last. An index that does not match its seal is thrown away and built again.
"""

import os
import shutil
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from notebound.documents.dating.dates import Dates
from notebound.documents.library import index, records
from notebound.documents.library.stamps import Stamp, is_same_content, stamp_of
from notebound.documents.library.texts import Outcome, was_not_opened
from notebound.documents.text.languages import detect_language
from notebound.documents.text.passages import Passage, split_passages
from notebound.errors import StorageError

FORMAT = 13
"""Raise this with any change to passages, terms or the schema, so that old indexes are built again."""
_RETRIES = 3 if os.name == "nt" else 0


class Entry(Struct, frozen=True, array_like=True, gc=False):
    stamp: Stamp
    reason: str = ""
    """Why the file is left out; empty when it is indexed."""
    digest: str = ""
    language: str = ""
    warnings: tuple[str, ...] = ()
    length: int = 0
    path: bytes = b""
    dates: tuple[str, ...] = ()
    """All that it goes by. The first is its own, which is empty where only its rows have any."""
    is_record: bool = False
    """Whether it tells how things stood on a day, as mail and minutes do."""
    rows: int = 0
    """Of its longest table with headers."""


class Manifest(Struct, frozen=True):
    format: int
    recipe: str
    generation: str
    seal: dict[str, Stamp]
    entries: dict[str, Entry]
    fingerprint: str


@dataclass(frozen=True)
class OpenIndex:
    manifest: Manifest
    searcher: index.Searcher

    @property
    def entries(self) -> Mapping[str, Entry]:
        """Sorted by source."""
        return self.manifest.entries

    @cached_property
    def languages(self) -> tuple[str, ...]:
        counts = Counter(entry.language for entry in self.entries.values() if entry.language)
        return tuple(language for language, _ in counts.most_common())

    def stale(self, stamps: Mapping[str, Stamp]) -> set[str]:
        """The sources that are new, changed or gone."""
        entries = self.entries
        stale = {source for source, entry in entries.items() if stamps.get(source) != entry.stamp}
        return stale | (stamps.keys() - entries.keys()) if stale or len(stamps) != len(entries) else stale

    @cached_property
    def unopened(self) -> list[str]:
        return [
            source for source, entry in self.entries.items() if entry.reason and was_not_opened(entry.reason)
        ]

    def incomplete(self) -> set[str]:
        return {source for source, entry in self.entries.items() if entry.reason or entry.warnings}


class Store:
    def __init__(self, folder: Path, recipe: str = "") -> None:
        """With no recipe, it takes the index as it finds it."""
        self._folder = folder
        self._manifest = folder / "manifest"
        self._recipe = recipe

    def open(self) -> OpenIndex | None:
        """None unless the index is whole. Takes no lock, so that readers never wait for each other."""
        manifest = records.load(self._manifest, Manifest)
        if manifest is None or manifest.format != FORMAT or self._recipe not in ("", manifest.recipe):
            return None
        try:
            searcher = index.Searcher(self._folder / manifest.generation)
            # Checked after opening: if the seal still holds, no writer came in between.
            if manifest.seal.items() <= self._seal(manifest.generation).items():
                return OpenIndex(manifest, searcher)
        except BaseException as error:
            if not is_damage(error):
                raise
        return None

    def entries(self) -> Mapping[str, Entry]:
        manifest = records.load(self._manifest, Manifest)
        return manifest.entries if manifest else {}

    def prune(self, is_gone: Callable[[Entry], bool], forget: Callable[[Collection[Entry]], None]) -> None:
        """Takes files out, and all that an interruption or an older release left. It never waits."""
        if self._folder.is_dir():
            with self.locked(seconds=0):
                if not (base := self.open()):
                    self._remove_generations()
                elif gone := {source: entry for source, entry in base.entries.items() if is_gone(entry)}:
                    forget(gone.values())
                    self.update(base, gone, ())
                else:
                    self._tidied_generation(base.manifest)

    def was_overwritten(self, opened: OpenIndex) -> bool:
        """tantivy maps its files into memory and never changes one. Damage to one can abort the process."""
        folder = f"{self._folder}/{opened.manifest.generation}"
        for name, stamp in opened.manifest.seal.items():
            with suppress(OSError):
                if name != "meta.json" and not is_same_content(stamp, os.stat(f"{folder}/{name}")):  # noqa: PTH116
                    return True
        return False

    def discard(self) -> None:
        with self.locked():
            self._manifest.unlink(missing_ok=True)

    def written(self, update: Callable[[], OpenIndex]) -> OpenIndex:
        """On Windows tantivy's commit fails if a reader or a virus scanner has its list of files open."""
        for _ in range(_RETRIES):
            with suppress(StorageError), self.locked():
                return update()
        with self.locked():
            return update()

    @contextmanager
    def locked(self, seconds: float = -1) -> Iterator[None]:
        from filelock import FileLock

        try:
            records.make_private_folder(self._folder)
            with FileLock(self._folder / "lock", timeout=seconds):
                yield
        except (OSError, ValueError) as error:
            # tantivy does not pass on why its thread failed.
            cause = (
                "a write failed, as when the disk is full" if "thread" in str(error).split(":")[0] else error
            )
            raise StorageError(
                f"Cannot write the index in {self._folder}: {cause}. "
                "Free some space there, or set NOTEBOUND_HOME to a folder that you can write to."
            ) from error

    def update(
        self, base: OpenIndex | None, stale: Iterable[str], read: Iterable[tuple[str, Path, Stamp, Outcome]]
    ) -> OpenIndex:
        """Takes out the stale sources and puts in those that were read. Call it with the lock held."""
        generation = self._tidied_generation(base.manifest) if base else self._new_generation()
        entries = dict(base.entries) if base else {}

        def passages() -> Iterator[Passage]:
            for source, path, stamp, outcome in read:
                entry = entries[source] = _entry(source, os.fsencode(path), stamp, outcome)
                if not isinstance(outcome, str):
                    yield from split_passages(source, outcome, entry.language)

        with index.writing(self._folder / generation) as writer:
            writer.remove("source", [source for source in stale if entries.pop(source, None)])
            writer.add(passages())
        index.erase_removed(self._folder / generation)
        entries = dict(sorted(entries.items()))
        fingerprint = records.short_hash(
            "".join(f"{source}\0{entry.digest}" for source, entry in entries.items() if entry.digest)
        )
        recipe = base.manifest.recipe if base else self._recipe
        manifest = Manifest(FORMAT, recipe, generation, self._seal(generation), entries, fingerprint)
        records.save(self._manifest, manifest)
        return OpenIndex(manifest, index.Searcher(self._folder / generation))

    def _tidied_generation(self, manifest: Manifest) -> str:
        """Removes what an interrupted update left, whose names the next one may need."""
        for name in self._seal(manifest.generation).keys() - manifest.seal.keys():
            (self._folder / manifest.generation / name).unlink()
        return manifest.generation

    def _new_generation(self) -> str:
        """A new folder, since Windows cannot delete the files of one that another process has open."""
        self._remove_generations()
        generation = f"index-{os.urandom(4).hex()}"
        (self._folder / generation).mkdir()
        return generation

    def _remove_generations(self) -> None:
        self._manifest.unlink(missing_ok=True)
        for old in self._folder.glob("index-*"):
            shutil.rmtree(old, ignore_errors=True)

    def _seal(self, generation: str) -> dict[str, Stamp]:
        """Leaves out the dot files, which are tantivy's locks and its list of what to clean up."""
        with os.scandir(self._folder / generation) as files:
            return {file.name: stamp_of(file.stat()) for file in files if not file.name.startswith(".")}


def is_damage(error: BaseException) -> bool:
    """tantivy reports a damaged file as a ValueError, or panics, which is not even an Exception."""
    return isinstance(error, OSError | ValueError) or type(error).__name__ == "PanicException"


def _entry(source: str, path: bytes, stamp: Stamp, outcome: Outcome) -> Entry:
    if isinstance(outcome, str):
        return Entry(stamp, reason=outcome, path=path)
    digest, language = records.short_hash(outcome.typed), detect_language(outcome.text)
    dates, rows = Dates(source, outcome), (len(table.cells) for table in outcome.tables if table.columns)
    facts = dates.all, dates.is_record, max(rows, default=0)
    return Entry(stamp, "", digest, language, outcome.warnings, len(outcome.text), path, *facts)
