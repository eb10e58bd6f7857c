"""Bytes to text, in whatever encoding they were saved."""

from notebound.library.document import Unreadable


def decode(data: bytes, declared: str | None = None) -> str:
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return data.decode("utf-16", "replace")
    if b"\0" in data:
        raise Unreadable("binary, not a kind of document that notebound reads")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode(declared or "cp1252", "replace")
