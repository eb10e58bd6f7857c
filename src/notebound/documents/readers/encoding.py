"""Bytes to text, in whatever encoding they were saved. chardet tells which."""

import codecs
import re
from contextlib import suppress

from notebound.errors import Unreadable

BINARY = "binary, not a kind of document that notebound reads"

_CONTROL = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]|\x1b\$")
_ASCII = bytes([*b"\t\r\n", *range(32, 127)])
_CONTEXT = 200
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WRITTEN_FOR = {"ascii": "cp1252", "iso8859-1": "cp1252", "iso8859-9": "cp1254"}
"""Programs name the standard and write Microsoft's extension of it."""
_HEAD_BYTES = 4096


def decode(data: bytes, declared: str | None = None) -> str:
    """Unicode outranks `declared`, which is often stale."""
    if not _CONTROL.search(data, 0, _HEAD_BYTES):
        with suppress(UnicodeDecodeError):  # Loading chardet would add a fifth to a warm start.
            return data.decode("utf-8-sig").replace("\0", "")
    if is_binary(data[:_HEAD_BYTES]):
        raise Unreadable(BINARY)
    # chardet weighs only the beginning, so it begins just before the first byte that is not ASCII.
    start = max(0, len(data) - len(data.lstrip(_ASCII)) - _CONTEXT)
    encoding = _detect(data[start:], declared) or "cp1252"
    return data.decode(encoding, "replace").removeprefix("\ufeff").replace("\0", "")


def in_bytes(data: bytes) -> bytes:
    """For a format whose syntax is ASCII bytes, which Windows programs also save as UTF-16."""
    return decode(data).encode() if b"\0" in data[:8] else data.removeprefix(codecs.BOM_UTF8)


def is_binary(head: bytes) -> bool:
    return bool(_CONTROL.search(head)) and _detect(head) is None


def _detect(data: bytes, declared: str | None = None) -> str | None:
    import chardet
    from chardet.registry import lookup_encoding

    known: str | None = lookup_encoding(declared or "")
    known = _WRITTEN_FOR.get(known or "", known)
    allowed = [known, *_UNICODE] if known and not known.startswith("utf") else None
    era = chardet.EncodingEra.ALL if allowed else chardet.EncodingEra.MODERN_WEB
    return chardet.detect(
        data,
        encoding_era=era,
        include_encodings=allowed,
        no_match_encoding=allowed[0] if allowed else "cp1252",
        prefer_superset=True,
    )["encoding"]
