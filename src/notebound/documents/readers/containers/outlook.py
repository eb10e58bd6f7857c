"""Outlook's .msg files: a folder of properties for the message, and one for each recipient and attachment."""

import io
import struct
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial

import compressed_rtf
from olefile import OleFileIO

from notebound.documents.readers import read_source
from notebound.documents.readers.containers import mail
from notebound.documents.readers.containers.members import add_part, inside
from notebound.documents.readers.containers.pictures import Picture, with_pictures
from notebound.documents.readers.encoding import decode
from notebound.documents.readers.html import reader as html
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

# The numbers of the properties, from Microsoft's MS-OXPROPS.
_SUBJECT, _SENT, _RECEIVED, _BODY, _RTF_BODY, _HTML_BODY = 0x0037, 0x0039, 0x0E06, 0x1000, 0x1009, 0x1013
_SENDER, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x0065, 0x5D01, 0x0C1F)
_NAME, _ADDRESSES, _RECIPIENT_KIND = 0x3001, (0x39FE, 0x3003), 0x0C15
_CONTENT, _FILE_NAMES, _CONTENT_ID, _HIDDEN = 0x3701, (0x3707, 0x3704, _NAME), 0x3712, 0x7FFE
_CODE_PAGE, _INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
_RECIPIENT_HEADERS = {"To": (1, 0x0E04), "Cc": (2, 0x0E03), "Bcc": (3, 0x0E02)}
_CHARSETS = {20127: "ascii", 20866: "koi8-r", 50220: "iso-2022-jp", 51932: "euc-jp", 51949: "euc-kr"}
_CHARSETS |= {54936: "gb18030", **{28590 + part: f"iso-8859-{part}" for part in range(1, 16)}}


class _Folder:
    """`header` is the number of bytes before its list of properties."""

    def __init__(self, file: OleFileIO, path: str, header: int, charset: str | None = None) -> None:
        self.file, self.path = file, path
        listed = self._stream("__properties_version1.0")[header:]
        entries = struct.iter_unpack("<2xH4xQ", listed[: len(listed) // 16 * 16])
        self.values: dict[int, int] = dict(entries)
        self.charset = self.code_page(_CODE_PAGE) or charset or self.code_page(_INTERNET_CODE_PAGE)

    def number(self, key: int) -> int:
        return self.values.get(key, 0) & 0xFFFF

    def code_page(self, key: int) -> str | None:
        page = self.number(key)
        return _CHARSETS.get(page, f"cp{page}") if page else None

    def data(self, key: int, kind: str = "0102") -> bytes:
        return self._stream(f"__substg1.0_{key:04X}{kind}")

    def text(self, *keys: int) -> str:
        """The first of these properties that has any."""
        texts = (
            self.data(key, "001F").decode("utf-16-le", "replace").rstrip("\0")
            or decode(self.data(key, "001E").rstrip(b"\0"), self.charset)
            for key in keys
        )
        return next(filter(None, texts), "")

    def folders(self, kind: str) -> Iterator["_Folder"]:
        entry = self.file.root
        for name in self.path.split("/")[:-1]:
            entry = entry.kids_dict[name.lower()]
        for name in sorted(kid.name for kid in entry.kids if kid.name.startswith(f"__{kind}_")):
            yield _Folder(self.file, f"{self.path}{name}/", 8, self.charset)

    def _stream(self, name: str) -> bytes:
        return self.file.openstream(self.path + name).read() if self.file.exists(self.path + name) else b""


def read(source: Source) -> Document:
    with OleFileIO(io.BytesIO(source.data)) as file:
        return _message(source, _Folder(file, "", 32))


def _message(source: Source, message: _Folder) -> Document:
    headers = _headers(message)
    builder = mail.begin(headers)
    builder.part("message")
    builder.include(_body(message))
    page = _page(message).data
    pictures = []
    for attachment in message.folders("attach"):
        link = attachment.text(_CONTENT_ID)
        if not attachment.number(_HIDDEN) and not (link and f"cid:{link}".encode() in page):
            name = attachment.text(*_FILE_NAMES) or "without a name"
            add_part(builder, f"attachment {name}", partial(_attachment, source, attachment, name))
        else:
            pictures.append(Picture(attachment.data(_CONTENT)))
    return with_pictures(mail.finish(builder, headers), source, pictures)


def _headers(message: _Folder) -> dict[str, str]:
    headers = {
        "Subject": message.text(_SUBJECT),
        "From": _person(message, message.text(*_SENDER), _SENDER_ADDRESSES),
    }
    recipients = list(message.folders("recip"))
    for header, (kind, names) in _RECIPIENT_HEADERS.items():
        people = [one for one in recipients if one.number(_RECIPIENT_KIND) == kind]
        listed = ", ".join(_person(one, one.text(_NAME), _ADDRESSES) for one in people)
        headers[header] = listed or message.text(names)
    if ticks := message.values.get(_SENT) or message.values.get(_RECEIVED):
        headers["Date"] = format_datetime(
            datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7)
        )
    return headers


def _person(folder: _Folder, name: str, keys: tuple[int, ...]) -> str:
    """Exchange's own addresses, such as "/O=CORP/CN=ANN", are never shown."""
    address = next((text for text in map(folder.text, keys) if "@" in text), "")
    return f"{name} <{address}>" if name and address and name != address else name or address


def _page(message: _Folder) -> Source:
    if data := message.data(_HTML_BODY):
        return Source(data.rstrip(b"\0"), "", charset=message.code_page(_INTERNET_CODE_PAGE))
    return Source(message.text(_HTML_BODY).encode(), "", charset="utf-8")


def _body(message: _Folder) -> Document:
    """The richest version, since only that shows tables and struck-out words."""
    if (page := _page(message)).data:
        return html.read(page)
    plain = Source(message.text(_BODY).encode(), "").text()
    rich = compressed_rtf.decompress(packed) if (packed := message.data(_RTF_BODY)) else b""
    if rich and not (plain and b"\\fromtext" in rich[:200]):
        with suppress(Unreadable):
            return read_source(Source(rich, "body.rtf"))
    return Document(plain)


def _attachment(outer: Source, attachment: _Folder, name: str) -> Document:
    if data := attachment.data(_CONTENT):
        return read_source(inside(outer, name, data))
    path = f"{attachment.path}__substg1.0_{_CONTENT:04X}000D/"
    if not attachment.file.exists(f"{path}__properties_version1.0"):
        raise Unreadable("a link or an embedded object; save it from Outlook as a file")
    return _message(inside(outer, name, b""), _Folder(attachment.file, path, 24, attachment.charset))
