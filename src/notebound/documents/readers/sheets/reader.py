"""Workbooks. The content decides the format, since programs export one under the ending of another."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from notebound.documents.readers import formats
from notebound.documents.readers.archive import Archive
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.sheets import calamine, ods, xls, xlsx
from notebound.documents.readers.sheets.sheet import HIDDEN, Sheet
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

_USUAL = "xl/workbook.xml"


def read(source: Source) -> Document:
    builder = Builder()
    for sheet in _sheets(source.data, builder):
        sheet.add_to(builder)
    document = builder.build()
    hidden = (
        (document.text.rfind("\n", 0, mark.start()) + 1, mark.end(), "its row is hidden in the workbook")
        for mark in re.finditer(re.escape(HIDDEN), document.text)
    )
    return replace(document, doubtful=tuple(hidden))


def _sheets(data: bytes, builder: Builder) -> Iterable[Sheet]:
    if data.startswith(formats.ZIP) or formats.ENCRYPTED_OFFICE in data:
        archive = Archive(data)
        if "content.xml" in archive.names:
            return ods.sheets(archive)
        if "xl/workbook.bin" not in archive.names:
            return xlsx.sheets(archive, _USUAL if _USUAL in archive.names else archive.office_document())
    else:
        try:
            return list(xls.sheets(data))
        except (Unreadable, MemoryError):
            raise
        except Exception:
            # xlrd refuses small flaws in the styles of an export, which Excel passes over.
            pass
    builder.warn(calamine.NOT_READ)
    return calamine.sheets(data)
