"""Zip files. A member is cited by its path."""

import io
import lzma
import zlib
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import PurePosixPath
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile, ZipInfo

from msgspec.structs import replace

from notebound.documents.readers import formats, limits, read_source
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.containers.members import add_part, inside
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_CLUTTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


def read(source: Source) -> Document:
    archive = ZipFile(io.BytesIO(source.data))
    members = [(_path(member), member) for member in archive.infolist()]
    members = sorted((pair for pair in members if _is_document(pair[0])), key=lambda pair: pair[0])
    limits.check_count(len(members), limits.MEMBERS, "files within one file")
    size = sum(member.file_size for _, member in members)
    limits.check_size(size, limits.MEMBER_BYTES, "the size of the files within it")
    builder = Builder()
    by_path = dict(members)

    @lru_cache(maxsize=4)
    def above(folder: PurePosixPath, name: str) -> bytes:
        member = by_path.get(str(folder / name))
        return _unpacked(archive, member) if member else b""

    def read_member(path: str, member: ZipInfo) -> Document:
        inner, folder = inside(source, path, _unpacked(archive, member)), PurePosixPath(path).parent
        return read_source(replace(inner, folder=folder.name, above=partial(above, folder.parent)))

    for path, member in members:
        add_part(builder, path, partial(read_member, path, member))
    return builder.build(source.name.rpartition("/")[2].rpartition(".")[0])


def _unpacked(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable(formats.LOCKED)
    limits.check_size(member.file_size, limits.FILE_BYTES, "the file")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except NotImplementedError as error:
        raise Unreadable("packed in an unusual way; unpack it into the folder") from error
    except (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError) as error:
        raise Unreadable("damaged; download or pack it again") from error


def _path(member: ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, which zipfile takes for the code page of DOS."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return normalize("NFC", name).replace("\\", "/").removeprefix("./")


def _is_document(path: str) -> bool:
    return not path.endswith("/") and not any(
        name != ".." and name.startswith(_CLUTTER) for name in path.split("/")
    )
