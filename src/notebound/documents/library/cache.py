"""What the cache holds of the user's documents, and when that leaves the disk.

Each choice of folders and patterns has an index of its own, so one file may be in many. They are all told
when it is deleted or changed. Only a folder that is away, like a disk that is unplugged, keeps its text.
"""

import os
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from notebound.base.config import home
from notebound.documents.library import copies, records, works
from notebound.documents.library.store import Entry, Store
from notebound.errors import NoteboundError, StorageError

DAYS_KEPT = 30
_DAY = 24 * 60 * 60
_Identities = dict[bytes, tuple[int, int] | None]
"""Each folder's device and inode, from when it last held anything."""


@dataclass(frozen=True)
class Cached:
    """One index, with what was derived from it."""

    name: str

    @property
    def index(self) -> Path:
        return home.cache_folder() / "indexes" / self.name

    @property
    def derived(self) -> Path:
        return home.cache_folder() / "derived" / self.name

    def identities(self) -> _Identities:
        return records.load(self.index / "folders", _Identities) or {}

    def folders(self) -> list[Path]:
        return [Path(os.fsdecode(folder)) for folder in self.identities()]

    def files(self) -> list[Path]:
        return [Path(os.fsdecode(entry.path)) for entry in Store(self.index).entries().values()]

    def last_used(self) -> float:
        return _changed(self.index / "folders") or max(_changed(self.index), _changed(self.derived))

    def mark_used(self, folders: Collection[Path]) -> None:
        known = self.identities()
        now = {os.fsencode(path): _identity(path) or known.get(os.fsencode(path)) for path in folders}
        with suppress(OSError):
            if now != known or _is_older(self.index / "folders", days=1):
                records.save(self.index / "folders", now)

    def forget(self, entries: Collection[Entry]) -> None:
        """Removes what is kept beside the index, of files that have left it."""
        paths = [Path(os.fsdecode(entry.path)) for entry in entries]
        for path in paths:
            copies.remove_if_outdated(copies.folder_of(path))
        works.forget(paths, self.derived)

    def prune(self) -> None:
        """An index that is being written, or cannot be, is left for the next time."""
        known = self.identities().items()
        away = tuple(folder + os.sep.encode() for folder, was in known if _is_away(folder, was))

        def is_gone(entry: Entry) -> bool:
            return not entry.path.startswith(away) and copies.is_outdated(entry.path, entry.stamp)

        if not known:  # Release 0.1.0 made it.
            _remove(self.derived / "works")
        with suppress(StorageError):
            Store(self.index).prune(is_gone, self.forget)


def indexes() -> list[Cached]:
    folders = (*_inside(home.cache_folder() / "indexes"), *_inside(home.cache_folder() / "derived"))
    return [Cached(name) for name in sorted({folder.name for folder in folders})]


def require_present(folders: Collection[Path]) -> None:
    """A folder that is away must not pass for one whose documents were all deleted."""
    for folder in (folder for folder in folders if not _identity(folder)):
        name = os.fsencode(folder)
        if _is_away(name, None) or any(_is_away(name, each.identities().get(name)) for each in indexes()):
            raise NoteboundError(
                f"The documents in {folder} cannot be reached. Connect its disk or put the folder back. "
                "If they are gone for good, remove their text with: notebound cache clear FOLDER"
            )


def prune_beside(own: Cached, folders: Collection[Path]) -> None:
    """Takes what was deleted or changed out of the other indexes of these folders."""
    for cached in indexes():
        pairs = ((ours, theirs) for theirs in cached.folders() for ours in folders)
        if cached != own and any(a.is_relative_to(b) or b.is_relative_to(a) for a, b in pairs):
            cached.prune()


def sweep(*, if_due: bool = False) -> None:
    """Goes through the whole cache, which is due once a day, and also removes what has expired."""
    root = home.cache_folder()
    with suppress(OSError):
        if not root.is_dir() or (if_due and not _is_older(root / "swept", days=1)):
            return
        (root / "swept").touch()
        home.protect()
        for cached in indexes():
            if time.time() - cached.last_used() > DAYS_KEPT * _DAY:
                _remove(cached.index, cached.derived)
            else:
                cached.prune()
        indexed = {copies.folder_of(file) for cached in indexes() for file in cached.files()}
        for kept in {*_inside(copies.shelf()), *_inside(root / "zotero"), *_inside(root / "sets")} - indexed:
            copies.remove_if_outdated(kept)
            # Release 0.1.0 kept texts and scanned pages with nothing to say whose they were.
            if _is_older(kept, DAYS_KEPT) or (kept.parent == copies.shelf() and kept.is_file()):
                _remove(kept)
        _remove(root / "ocr")


def clear(folder: Path | None = None) -> bool:
    """Removes all that is kept of the files in a folder, or else the whole cache. False if nothing was."""
    root = home.cache_folder()
    doomed = list(_kept_of(folder)) if folder else _inside(root)
    if doomed:
        doomed.append(root / "zotero")
    _remove(*doomed)
    if left := [path for path in doomed if path.exists()]:
        raise StorageError(f"Cannot remove {left[0]}. Close the programs that use it, and try again.")
    return bool(doomed)


def _kept_of(folder: Path) -> Iterator[Path]:
    for cached in indexes():
        if any(path.is_relative_to(folder) for path in (*cached.folders(), *cached.files())):
            yield from (cached.index, cached.derived)
    for kept in _inside(copies.shelf()):
        if (original := copies.original(kept)) and original.is_relative_to(folder):
            yield kept


def _is_away(folder: bytes, was: tuple[int, int] | None) -> bool:
    """Missing, or an empty folder in the place of the one that held the files, as a mount point is."""
    try:
        with os.scandir(folder) as entries:
            status = os.stat(folder)  # noqa: PTH116
            return not any(entries) and was not in (None, (status.st_dev, status.st_ino))
    except PermissionError:  # A single file can be read in a folder that cannot be listed.
        return False
    except OSError:
        return True


def _identity(folder: Path) -> tuple[int, int] | None:
    with suppress(OSError), os.scandir(folder) as entries:
        status = folder.stat()
        return (status.st_dev, status.st_ino) if any(entries) else None
    return None


def _inside(folder: Path) -> list[Path]:
    return list(folder.iterdir()) if folder.is_dir() else []


def _changed(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0


def _is_older(path: Path, days: int) -> bool:
    return time.time() - _changed(path) > days * _DAY


def _remove(*paths: Path) -> None:
    for path in paths:
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()
