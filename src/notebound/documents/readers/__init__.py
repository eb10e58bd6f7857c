"""Turns a file of any supported format into a `Document`.

A format is one module with `read(source: Source) -> Document`, and one line in `formats.py`.
"""

import stat
from contextlib import suppress
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path

from msgspec.structs import replace

from notebound.documents.dating.entries import find_entries
from notebound.documents.readers import formats, limits
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

VERSION = 32
"""Cached text is keyed on this: raise it with any change to what a reader returns."""
CANNOT_OPEN = "cannot be opened"
"""Starts a reason that lies outside the file, and may pass while the file stays the same."""


def read_document(path: Path, *, ocr: bool = True) -> Document:
    """Raises `Unreadable`, with the reason, for every file that gives no text."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("not an ordinary file")
        with path.open("rb") as file:
            head = file.read(formats.HEAD_BYTES)
            # Choosing first refuses a film or a disk image without loading it.
            formats.choose(path.name, head)
            limits.check_size(status.st_size, limits.FILE_BYTES, "the file")
            file.seek(0)
            data = file.read()
    except OSError as error:
        raise Unreadable(f"{CANNOT_OPEN}: {error.strerror or error}") from error
    folder = path.absolute().parent
    return read_source(Source(data, path.name, ocr, folder=folder.name, above=partial(_beside, folder)))


def _beside(folder: Path, name: str) -> bytes:
    """No link is followed. It is kept in memory, since every day of an export asks for it."""
    with suppress(OSError):
        status = (path := folder.parent / name).lstat()
        if stat.S_ISREG(status.st_mode) and status.st_size <= limits.TEXT_BYTES:
            return _as_of(path, status.st_mtime_ns, status.st_size)
    return b""


@lru_cache(maxsize=4)
def _as_of(path: Path, *stamp: int) -> bytes:
    return path.read_bytes()


def read_bytes(data: bytes, name: str, *, ocr: bool = True, charset: str | None = None) -> Document:
    """`name` gives the ending, and `charset` is the encoding that a server declared."""
    return read_source(Source(data, name, ocr, charset))


def read_source(source: Source) -> Document:
    limits.check_size(len(source.data), limits.FILE_BYTES, "the file")
    reader = formats.choose(source.name, source.data[: formats.HEAD_BYTES])
    try:
        document: Document = import_module(f"{__name__}.{reader}").read(source)
        if formats.holds_pictures(reader):
            document = import_module(f"{__name__}.containers.pictures").with_pictures(document, source)
    except Unreadable:
        raise
    except RecursionError:
        raise Unreadable(limits.TOO_DEEP) from None
    except MemoryError:
        raise Unreadable(limits.OUT_OF_MEMORY) from None
    except Exception as error:
        # Parsers raise every kind of error on damaged input, and none may cost more than the file.
        detail = " ".join(str(error).split())[:120] or type(error).__name__
        raise Unreadable(f"damaged ({detail}); open it and save it again") from error
    if not document.text or document.text.isspace():
        raise Unreadable(document.warnings[0] if document.warnings else formats.EMPTY)
    return replace(document, entries=tuple(find_entries(document)))


def is_plain(path: Path) -> bool:
    """Whether reading is linear-time Python, which can neither hang nor crash the process."""
    return formats.is_plain(path.name)
