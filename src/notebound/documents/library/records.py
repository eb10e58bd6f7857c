"""Cache files that are either whole or absent: replaced atomically, and checked when they are read."""

import os
import zlib
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

import msgspec

from notebound.gate.paths import move_into_place

_Record = TypeVar("_Record")
_CHECKSUM_BYTES = 4


def short_hash(text: str) -> str:
    """Sessions store these, so it must never change."""
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def load(path: Path, kind: type[_Record]) -> _Record | None:
    """None when the file is missing or damaged."""
    try:
        data = memoryview(path.read_bytes())
        body = data[_CHECKSUM_BYTES:]
        return msgspec.msgpack.decode(body, type=kind) if data[:_CHECKSUM_BYTES] == _checksum(body) else None
    except (OSError, msgspec.DecodeError):
        return None


def save(path: Path, record: object) -> None:
    body = msgspec.msgpack.encode(record)
    make_private_folder(path.parent)
    draft = path.with_suffix(f".{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(_checksum(body))
            file.write(body)
        move_into_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def make_private_folder(folder: Path) -> None:
    """The cache holds the text of the user's documents, which other accounts may have no right to."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def _checksum(body: bytes | memoryview) -> bytes:
    return zlib.crc32(body).to_bytes(_CHECKSUM_BYTES)
