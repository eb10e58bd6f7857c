"""OpenDocument texts and presentations, with tracked changes taken as accepted."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from notebound.library.document import Document, Unreadable
from notebound.library.readers import formats
from notebound.library.readers.archive import Archive
from notebound.library.readers.builder import Builder
from notebound.library.readers.source import Source

_UNSEEN = {"tracked-changes", "note-body", "annotation", "ruby-text", "desc", "binary-data"}
_MANIFEST = "META-INF/manifest.xml"
_MOST_REPEATS = 64


def read(source: Source) -> Document:
    archive = Archive(source.data)
    if _MANIFEST in archive.names and b"encryption-data" in archive.read(_MANIFEST):
        raise Unreadable(formats.LOCKED)
    content = archive.xml("content.xml")
    for changes in content.iter("tracked-changes"):
        changes.clear()
    builder = Builder()
    for number, slide in enumerate(content.iterfind("body/presentation/page"), 1):
        builder.part(f"slide {number}", number)
        _add_blocks(builder, slide)
    for text in content.iterfind("body/text"):
        _add_blocks(builder, text)
    for note in content.iter("note"):
        label = f"{note.get('note-class', 'footnote')} {note.findtext('note-citation')}"
        builder.part(label)
        builder.paragraph(f"[{label}] {' '.join(_text(p).strip() for p in note.iterfind('note-body/*'))}")
    for number, comment in enumerate(content.iter("annotation"), 1):
        builder.part(f"comment {number}")
        builder.paragraph(f"[comment {number}] {' '.join(map(_text, comment.iter('p')))}")
    return builder.build()


def _add_blocks(builder: Builder, parent: Element) -> None:
    for child in parent:
        if child.tag == "h":
            builder.heading(int(child.get("outline-level", 1)), _text(child))
        elif child.tag == "p":
            builder.paragraph(_text(child))
        elif child.tag == "table":
            builder.table(_rows(child))
        elif child.tag not in _UNSEEN:
            _add_blocks(builder, child)


def _rows(parent: Element) -> Iterator[list[str]]:
    for child in parent:
        if child.tag != "table-row":
            yield from _rows(child)
            continue
        repeats = (min(int(cell.get("number-columns-repeated", 1)), _MOST_REPEATS) for cell in child)
        yield [_text(cell) for cell, count in zip(child, repeats, strict=True) for _ in range(count)]


def _text(element: Element) -> str:
    return _spaced(element.text) + "".join(_inline(child) + _spaced(child.tail) for child in element)


def _inline(element: Element) -> str:
    match element.tag:
        case "s" | "tab":
            return " "
        case "line-break":
            return "\n"
        case "p" | "h":
            return f"\n{_text(element)}\n"
        case "note":
            return f"[{element.findtext('note-citation')}]"
    return "" if element.tag in _UNSEEN else _text(element)


def _spaced(text: str | None) -> str:
    return (text or "").replace("\n", " ")
