"""EPUB books, in reading order."""

from notebound.documents.readers.archive import Archive, resolve
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.html import reader as html
from notebound.documents.readers.html.blocks import add_blocks
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document
from notebound.documents.text.periods import stated_date
from notebound.errors import Unreadable

_ENCRYPTION = "META-INF/encryption.xml"


def read(source: Source) -> Document:
    archive = Archive(source.data)
    name = next(archive.xml("META-INF/container.xml").iter("rootfile")).attrib["full-path"]
    package = archive.xml(name)
    files = {item.get("id"): resolve(name, item.get("href", "")) for item in package.iter("item")}
    chapters = [files[entry.get("idref")] for entry in package.iter("itemref")]
    if _ENCRYPTION in archive.names:
        locked = {
            resolve("", cipher.get("URI", "")) for cipher in archive.xml(_ENCRYPTION).iter("CipherReference")
        }
        if locked.intersection(chapters):
            raise Unreadable("copy-protected (DRM); use a copy without protection")
    sheets = (archive.read(file) for file in archive.names if file.endswith(".css"))
    stylesheet = b"\n".join(sheets).decode("latin-1")
    builder = Builder()
    for chapter in dict.fromkeys(chapters):
        if chapter not in archive.names:
            builder.warn(f"the chapter {chapter} is missing from the book")
            continue
        page = Source(archive.read(chapter), "chapter.xhtml")
        if body := html.parse_for_blocks(page, stylesheet).body:
            add_blocks(builder, body)
    date = stated_date(package.findtext("metadata//date", ""))
    authors = [creator.text or "" for creator in package.iterfind("metadata//creator")]
    return builder.build(package.findtext("metadata//title", ""), date=date, authors=authors)
