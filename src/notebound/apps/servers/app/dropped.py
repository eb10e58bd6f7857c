"""Files that are dropped on the page. They are copied to a folder of ours, never among the user's own."""

import filecmp
import tempfile
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Literal

from notebound.base.config import home
from notebound.base.system.threads import in_thread
from notebound.documents.library import Library, Unreadable, cache, copies
from notebound.documents.readers.limits import FILE_BYTES, MB
from notebound.errors import UsageError

IfTaken = Literal["ask", "replace", "keep_both"]


def folder() -> Path:
    return home.dropped_folder().resolve()


def files() -> list[Path]:
    return sorted(path for path in folder().glob("[!.]*") if path.is_file())


def added_to(folders: Iterable[str]) -> list[str]:
    """The dropped files are searched with any folders, for as long as there are any."""
    return [*folders, *[str(folder())] * bool(files())]


def taken_from(documents: Iterable[str]) -> list[str]:
    return [path for path in dict.fromkeys(documents) if path != str(folder())]


@asynccontextmanager
async def received(name: str, content: AsyncIterator[bytes]) -> AsyncIterator[Path]:
    """The file under its own name, in a folder that goes afterwards with all that was read of it there."""
    plain = Path(PureWindowsPath(name).name.lstrip("."))
    if not plain.name or "\0" in name:
        raise UsageError(f"{name!r} cannot be a file's name. Rename it.")
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder().parent) as scratch:
        draft = Path(scratch, plain)
        with draft.open("wb") as file:
            async for chunk in content:
                if file.tell() + len(chunk) > FILE_BYTES:
                    raise UsageError(f"It is over the limit of {FILE_BYTES // MB} MB. Split it.")
                file.write(chunk)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
            copies.remove_if_outdated(copies.folder_of(draft))


async def keep(name: str, content: AsyncIterator[bytes], if_taken: IfTaken, *, ocr: bool) -> Path | None:
    """None where another file has that name, and the user must say which to keep."""
    async with received(name, content) as draft:
        return await in_thread(lambda: _admit(draft, if_taken, ocr))


def delete(name: str) -> None:
    """Its text leaves the index and the cache too."""
    for path in files():
        if path.name == name:
            path.unlink()
    cache.sweep()


def _admit(draft: Path, if_taken: IfTaken, ocr: bool) -> Path | None:
    """A file is read under a free name first, so that one which cannot be read replaces nothing."""
    wanted = folder() / draft.name
    places = (wanted.with_stem(f"{wanted.stem} ({n})") if n > 1 else wanted for n in count(1))
    place = next(each for each in places if not each.exists() or filecmp.cmp(each, draft, shallow=False))
    if place != wanted and if_taken == "ask":
        return None
    if not place.exists():
        _require_readable(draft.replace(place), ocr)
    if place != wanted and if_taken == "replace":
        place = place.replace(wanted)
        cache.sweep()
    return place


def _require_readable(path: Path, ocr: bool) -> None:
    library = Library(folder(), ocr=ocr)
    try:
        if not library.document(library.roots.name(path) or path.name).text.strip():
            raise Unreadable("it holds no text")
    except Unreadable as reason:
        delete(path.name)
        raise UsageError(f"It cannot be read: {reason}.") from reason
