"""What a file's properties say of it.

They are often left from a template, or from the earlier file that it was copied from. So the text outranks
them, and their date, which is that of a first saving, is not taken.
"""

import re
from typing import NamedTuple

from msgspec.structs import replace

from notebound.documents.readers.archive import Archive
from notebound.documents.readers.builder import one_line
from notebound.documents.text.document import Document

_STOCK_TITLE = re.compile(r"(?i)(powerpoint.)?pr.sentation.*|word document|(document|slide|untitled) ?\d*")
_ACCOUNT = re.compile(r"(?i)[!-~]*|.*\b(user|admin\w*|office)\b.*")
_OPENING = 1000


class Stated(NamedTuple):
    title: str = ""
    author: str = ""


def of_office(archive: Archive) -> Stated:
    for core in map(archive.xml, archive.related("", "core-properties").values()):
        return Stated(core.findtext("title", ""), core.findtext("creator", ""))
    return Stated()


def of_opendocument(archive: Archive) -> Stated:
    if "meta.xml" not in archive.names:
        return Stated()
    meta = archive.xml("meta.xml")
    return Stated(meta.findtext("meta/title", ""), meta.findtext("meta/initial-creator", ""))


def described(document: Document, stated: Stated) -> Document:
    title = "" if _STOCK_TITLE.fullmatch(stated.title) else one_line(stated.title)
    if title and (not document.title or title.lower() in document.text[:_OPENING].lower().split("\n")):
        document = replace(document, title=title)
    if document.authors or document.parties:
        return document
    names = map(one_line, stated.author.split(";"))
    return replace(document, authors=tuple(name for name in names if not _ACCOUNT.fullmatch(name)))
