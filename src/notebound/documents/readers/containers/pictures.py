"""The writing in the pictures inside a document, such as a table that was pasted in as a screenshot."""

import base64
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple
from zipfile import ZipFile

from msgspec.structs import replace

from notebound.documents.readers import formats, limits, read_source
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.containers.members import followed
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

_FEWEST_BYTES = 1000
_MOST_NAMED = 5
_IN_A_ZIP = re.compile(r"(?i)(?!docProps/|Thumbnails/).*\.(?:png|jpe?g|gif|tiff?|bmp|webp)")
_IN_RTF = re.compile(rb"\\(?:png|jpeg)blip\b.{0,400}?[\s}]((?:89504e47|ffd8ff)[\da-f\s]++)", re.I | re.DOTALL)
_IN_A_PAGE = re.compile(rb"""<img\b[^<>]{0,2000}?src=["']data:image/\w+;base64,([\w+/=\s]++)""", re.I)
_STORED = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff[\xe0\xe1]..(?:JFIF|Exif)", re.DOTALL)
_MOST_STORED_BYTES = 20 * limits.MB


class Picture(NamedTuple):
    data: bytes
    page: int | None = None


def with_pictures(document: Document, outer: Source, found: Iterable[Picture] | None = None) -> Document:
    """Their words follow the document's. Each is read once, and a photograph is passed over.

    Without `found`, they are looked for in the file.
    """
    builder, seen, count = Builder(), set(), 0
    unread: defaultdict[str, list[str]] = defaultdict(list)
    for number, (data, page) in enumerate(map(Picture, _stored(outer.data)) if found is None else found, 1):
        if len(data) < _FEWEST_BYTES or hash(data) in seen:
            continue
        seen.add(hash(data))
        place, has_room = f"picture on page {page}" if page else f"picture {number}", count < limits.PICTURES
        limits.restart_clock()
        try:
            read = read_source(Source(data, "a.png", outer.ocr and has_room, is_inset=True))
        except Unreadable as reason:
            if str(reason) != formats.EMPTY:
                over = f"only {limits.PICTURES} pictures of a file are read; save the others as files"
                unread[str(reason) if has_room else over].append(place)
            continue
        if (count := count + 1) == 1:
            builder.include(document)
        builder.part(f"{place} (OCR)", page)
        with builder.furniture():
            builder.heading(1, place)
        with builder.doubtful("it was read from a picture"):
            builder.include(replace(read, parts=(), headings=(), clauses=()))
    warnings = [f"{_named(places)} not read: {reason}" for reason, places in unread.items()]
    whole = followed(document, builder) if count else document
    return replace(whole, warnings=(*whole.warnings, *warnings))


def _named(places: list[str]) -> str:
    named = list(dict.fromkeys(places))
    return ", ".join(named[:_MOST_NAMED]) + f" and {len(named) - _MOST_NAMED} more" * (
        len(named) > _MOST_NAMED
    )


def _stored(data: bytes) -> Iterator[bytes]:
    """A damaged picture costs no text, so it ends the search and nothing else."""
    with suppress(Exception):
        if data.startswith(formats.ZIP):
            with ZipFile(io.BytesIO(data)) as archive:
                names = sorted(filter(_IN_A_ZIP.fullmatch, archive.namelist()), key=lambda n: (len(n), n))
                small = (name for name in names if archive.getinfo(name).file_size <= _MOST_STORED_BYTES)
                yield from map(archive.read, small)
        elif data.startswith(b"{\\rtf"):
            yield from (bytes.fromhex("".join(found[1].decode().split())) for found in _IN_RTF.finditer(data))
        elif data.startswith(formats.OLD_OFFICE):
            starts = [found.start() for found in _STORED.finditer(data)]
            yield from (data[start : start + _MOST_STORED_BYTES] for start in starts[: limits.MEMBERS])
        elif b"data:image" in data:
            yield from (base64.b64decode(found[1]) for found in _IN_A_PAGE.finditer(data))
