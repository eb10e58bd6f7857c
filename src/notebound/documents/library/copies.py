"""What is kept of one file, such as its text and its pages read by OCR: a folder that goes when it does."""

import os
import shutil
from pathlib import Path

from msgspec import Struct

from notebound.base.config import home
from notebound.documents.library import records
from notebound.documents.library.stamps import Stamp, is_same_content


class _Original(Struct, frozen=True):
    path: bytes
    stamp: Stamp


def shelf() -> Path:
    return home.cache_folder() / "texts"


def folder_of(path: Path) -> Path:
    return shelf() / records.short_hash(str(path))


def prepare(path: Path, stamp: Stamp) -> Path:
    """The file's folder, with nothing left in it of an earlier version."""
    remove_if_outdated(folder := folder_of(path))
    records.save(folder / "original", _Original(os.fsencode(path), stamp))
    return folder


def original(folder: Path) -> Path | None:
    known = records.load(folder / "original", _Original)
    return Path(os.fsdecode(known.path)) if known else None


def remove_if_outdated(folder: Path) -> None:
    known = records.load(folder / "original", _Original)
    if known and is_outdated(known.path, known.stamp):
        shutil.rmtree(folder, ignore_errors=True)


def is_outdated(path: bytes, stamp: Stamp) -> bool:
    """Whether the file was deleted or changed. A disk that does not answer shows neither."""
    try:
        return not is_same_content(stamp, os.stat(path))  # noqa: PTH116 - no Path for each file
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
