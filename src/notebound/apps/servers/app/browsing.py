"""The folders to choose from. A page cannot learn a path from the system's own dialog."""

import os
import stat
import sys
from contextlib import suppress
from string import ascii_uppercase

from msgspec import Struct

from notebound.base.config.options import is_storable
from notebound.base.config.paths import resolved
from notebound.errors import UsageError


class Browsed(Struct):
    path: str
    parent: str
    folders: list[tuple[str, str]]
    """Each one's name and path."""
    drives: list[str]
    """On Windows no folder leads from one to another."""


def browse(folder: str = "~") -> Browsed:
    path = resolved(folder.strip().strip("\"'") or "~")
    try:
        with os.scandir(path) as entries:
            inside = [(entry.name, entry.path) for entry in entries if _is_offered(entry)]
    except OSError as error:
        raise UsageError(f"Cannot open {path}: {error.strerror}. Choose another folder.") from error
    return Browsed(str(path), str(path.parent), sorted(inside, key=lambda one: one[0].casefold()), drives())


def drives() -> list[str]:
    """It touches none of them, since a network drive that is away takes long to say so."""
    present = 0
    if sys.platform == "win32":
        import ctypes

        present = ctypes.windll.kernel32.GetLogicalDrives()
    return [f"{letter}:\\" for bit, letter in enumerate(ascii_uppercase) if present >> bit & 1]


def _is_offered(entry: os.DirEntry[str]) -> bool:
    """One that cannot be looked at must not hide the others."""
    with suppress(OSError):
        if entry.is_dir() and not entry.name.startswith(".") and is_storable(entry.path):
            return (
                not getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0)
                & stat.FILE_ATTRIBUTE_HIDDEN
            )
    return False
