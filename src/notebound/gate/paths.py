"""Which paths may be read and written. A path is resolved before it is judged."""

import contextlib
import os
import stat
import time
import zlib
from collections.abc import Iterable
from io import FileIO
from pathlib import Path

from notebound.errors import NoteboundError

LOOP = "a loop of links"
_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5) if os.name == "nt" else ()


class Denied(NoteboundError):
    """The gate refused. The message says what is allowed."""


class Gate:
    """Allows reading under `read` and writing under `write`.

    A folder to read that lies inside a folder to write stays read-only.
    """

    def __init__(self, read: Iterable[str | Path] = (), write: Iterable[str | Path] = ()) -> None:
        self.readable = [_resolve(root) for root in read]
        self.writable = [_resolve(root) for root in write]

    def check_read(self, path: str | Path) -> Path:
        resolved = _resolve(path)
        if not _depth(resolved, self.readable):
            raise Denied(f"Reading {path} is not allowed: it is outside the documents' folder.")
        return resolved

    def check_write(self, path: str | Path) -> Path:
        resolved = _resolve(path)
        depth = _depth(resolved, self.writable)
        if depth < _depth(resolved, self.readable):
            raise Denied(f"Writing {path} is not allowed: the documents are only read.")
        if not depth:
            allowed = ", ".join(map(str, self.writable)) or "nothing"
            raise Denied(f"Writing {path} is not allowed. What may be written: {allowed}.")
        return resolved

    def replace(self, path: str | Path, content: bytes, *, private: bool = False) -> None:
        """Write a whole file, so that a reader sees either the old one or the new one.

        It clears away the drafts that killed writers of this file left. A writer whose draft is cleared
        while it still works has been overtaken, and the later content stands.
        """
        target = self.check_write(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        stem = f".notebound-{zlib.crc32(os.fsencode(target.name)):08x}"
        earlier = list(target.parent.glob(f"{stem}-*.tmp"))
        draft = target.with_name(f"{stem}-{os.urandom(6).hex()}.tmp")
        mode = 0o600 if private else 0o666
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            try:
                if target.exists() and not private:
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                move_into_place(draft, target)
            except FileNotFoundError:
                if not target.exists():
                    raise
                return
        finally:
            draft.unlink(missing_ok=True)
        for left in earlier:
            with contextlib.suppress(OSError):
                left.unlink()

    def append(self, path: str | Path, content: bytes) -> None:
        target = self.check_write(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        with open_to_append(target) as file:
            append_whole(file.fileno(), content)


def move_into_place(draft: Path, target: Path) -> None:
    """Windows replaces no file that is open, and a virus scanner or a reader of ours has it only briefly."""
    for seconds in _WAITS:
        with contextlib.suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(seconds)
    draft.replace(target)


def open_to_append(path: Path) -> FileIO:
    """A new file is for the user alone: only a session's journal and notes are written this way."""
    return FileIO(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600))


def append_whole(descriptor: int, content: bytes) -> None:
    """Append all of `content` or, when the disk is full, none of it."""
    written = 0
    try:
        while written < len(content):
            written += os.write(descriptor, content[written:])
    except OSError:
        with contextlib.suppress(OSError):
            os.ftruncate(descriptor, os.fstat(descriptor).st_size - written)
        raise


def followed(path: str | Path) -> Path:
    """The full path, past all links. It need not exist. Raises `OSError` for a loop of links."""
    if "\0" in str(path):  # On Windows, Python would follow it as far as that.
        raise ValueError("embedded null byte")
    with contextlib.suppress(OSError):
        return Path(os.path.realpath(path, strict=True))
    full = Path(os.path.realpath(path))
    # At a loop Python stops following links, and what it does with the rest depends on its version.
    if any(map(os.path.islink, (full, *full.parents))):
        raise OSError(LOOP)
    return full


def _resolve(path: str | Path) -> Path:
    try:
        return followed(path)
    except (OSError, ValueError) as error:
        raise Denied(f"{str(path)!r} is not a usable path: {error}") from error


def _depth(path: Path, roots: list[Path]) -> int:
    """The length of the innermost root that holds `path`, or 0."""
    return max((len(root.parts) for root in roots if path.is_relative_to(root)), default=0)
