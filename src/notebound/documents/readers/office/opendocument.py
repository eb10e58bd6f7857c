"""OpenDocument texts and presentations, with tracked changes taken as accepted."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from notebound.documents.readers import equations, formats
from notebound.documents.readers.archive import Archive, resolve
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.office import properties
from notebound.documents.readers.office.opendocument_lists import number_lists
from notebound.documents.readers.office.opendocument_styles import Styles
from notebound.documents.readers.office.reading_order import Box, in_reading_order
from notebound.documents.readers.source import Source
from notebound.documents.readers.spans import SpanningCell, add_table
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

_UNSEEN = {"note-body", "annotation", "ruby-text", "desc", "binary-data", "notes", "table-of-content-source"}
_FURNITURE = ("page-number", "date-time", "header", "footer")
_MANIFEST = "META-INF/manifest.xml"
_MARGINS = ("header", "footer")
_MOST_REPEATS = 64
_LENGTH = re.compile(r"(-?(?:\d*\.)?\d+)(cm|mm|in|pt)")
_MILLIMETRES = {"cm": 10, "mm": 1, "in": 25.4, "pt": 25.4 / 72}


def read(source: Source) -> Document:
    archive, builder = Archive(source.data), Builder()
    shared, content = shared_styles(archive), archive.xml("content.xml")
    for unseen in [element for element in content.iter() if _is_hidden(element)]:
        unseen.text, unseen[:] = None, []
    for root in (content, shared):
        styles = Styles(shared)
        for automatic in root.iterfind("automatic-styles"):
            styles.define(automatic)
        styles.apply(root)
    number_lists(content, shared)
    _fill_objects(content, archive, builder)
    for number, slide in enumerate(content.iterfind("body/presentation/page"), 1):
        _add_slide(builder, slide, number)
    for body in content.iterfind("body/text"):
        _add_blocks(builder, body)
        for note in body.iter("note"):
            label = f"{note.get('note-class', 'footnote')} {note.findtext('note-citation')}"
            builder.part(label)
            builder.paragraph(f"[{label}] {' '.join(text(p).strip() for p in note.iterfind('note-body/*'))}")
        _add_comments(builder, body, "", None)
    margins = (
        part for part in shared.iterfind("master-styles/master-page/*") if part.tag.startswith(_MARGINS)
    )
    builder.margins(text(margin) for margin in margins if margin.get("display") != "false")
    return properties.described(builder.build(), properties.of_opendocument(archive))


def shared_styles(archive: Archive) -> Element:
    if _MANIFEST in archive.names and b"encryption-data" in archive.read(_MANIFEST):
        raise Unreadable(formats.LOCKED)
    return archive.xml("styles.xml") if "styles.xml" in archive.names else Element("styles")


def text(element: Element) -> str:
    return _spaced(element.text) + "".join(_inline(child) + _spaced(child.tail) for child in element)


def _is_hidden(element: Element) -> bool:
    if element.tag == "section":
        return element.get("display") == "none" or element.get("is-hidden") == "true"
    if element.tag == "p":
        return element.find("hidden-paragraph[@is-hidden='true']") is not None
    return element.tag == "tracked-changes" or (
        element.tag == "hidden-text" and element.get("is-hidden") == "true"
    )


def _fill_objects(content: Element, archive: Archive, builder: Builder) -> None:
    """An equation or a chart is a document of its own in the archive. A chart holds its figures."""
    for link in [element for element in content.iter() if element.tag in ("object", "object-ole")]:
        name = resolve("", f"{link.get('href')}/content.xml")
        if name not in archive.names:
            builder.warn("an embedded object is not read")
        elif (embedded := archive.xml(name)).tag == "math":
            link.text = equations.from_mathml(embedded)
        else:
            for drawn in embedded.iter("g"):
                drawn.clear()
            link.extend(embedded.findall("body//title/p") + embedded.findall("body//table"))


def _add_slide(builder: Builder, slide: Element, number: int) -> None:
    builder.part(f"slide {number}", number)
    shapes = [shape for shape in slide if shape.tag not in _UNSEEN and shape.get("class") not in _FURNITURE]
    for title in (shape for shape in shapes if shape.get("class") == "title"):
        builder.heading(1, text(title))
    others = [shape for shape in shapes if shape.get("class") != "title" and text(shape).strip()]
    for shape in in_reading_order(others, list(map(_box, others))):
        _add_blocks(builder, [shape])
    builder.part(f"slide {number}, notes", number)
    _add_blocks(
        builder, [shape for shape in slide.iterfind("notes/*") if shape.get("class") not in _FURNITURE]
    )
    _add_comments(builder, slide, f"slide {number}, ", number)


def _box(shape: Element) -> Box | None:
    """A group lies where its first shape does."""
    for placed in shape.iter():
        lengths = [_LENGTH.fullmatch(placed.get(side, "")) for side in ("x", "y", "width", "height")]
        if all(lengths):
            return Box(*(float(length[1]) * _MILLIMETRES[length[2]] for length in lengths if length))
    return None


def _add_comments(builder: Builder, parent: Element, place: str, page: int | None) -> None:
    for number, comment in enumerate(parent.iter("annotation"), 1):
        builder.part(f"{place}comment {number}", page)
        builder.paragraph(f"[comment {number}] {' '.join(map(text, comment.iter('p')))}")


def _add_blocks(builder: Builder, blocks: Element | list[Element]) -> None:
    for block in blocks:
        if block.tag == "h":
            builder.heading(int(block.get("outline-level", 1)), text(block))
        elif block.tag in ("p", "object"):
            # A table or a chart may lie in a frame within the paragraph.
            framed = [] if block.find(".//table") is None else list(_take_tables(block))
            builder.paragraph(text(block))
            _add_blocks(builder, framed)
        elif block.tag == "table":
            add_table(builder, _rows(block), len(block.findall("table-header-rows/table-row")))
        elif block.tag == "table-of-content":
            with builder.furniture():
                builder.paragraph(text(block))
        elif block.tag not in _UNSEEN:
            _add_blocks(builder, block)


def _take_tables(parent: Element) -> Iterator[Element]:
    for child in list(parent):
        if child.tag == "table":
            parent.remove(child)
            yield child
        elif child.tag not in _UNSEEN:
            yield from _take_tables(child)


def _rows(parent: Element) -> Iterator[list[SpanningCell]]:
    for child in parent:
        if child.tag != "table-row":
            yield from _rows(child)
            continue
        yield [
            SpanningCell(
                text(cell),
                int(cell.get("number-columns-spanned", 1)),
                int(cell.get("number-rows-spanned", 1)),
            )
            for cell in child.iterfind("table-cell")
            for _ in range(min(int(cell.get("number-columns-repeated", 1)), _MOST_REPEATS))
        ]


def _inline(element: Element) -> str:
    match element.tag:
        case "s" | "tab":
            return " "
        case "line-break":
            return "\n"
        case "number":
            return f"{text(element)} "
        case "p" | "h":
            return f"\n{text(element)}\n"
        case "fieldmark" if element.get("type", "").endswith("FORMCHECKBOX"):
            return "☐" if element.find("param[@name='Checkbox_Checked'][@value='true']") is None else "☒"
        case "fieldmark" if element.get("type", "").endswith("FORMDROPDOWN"):
            entries = [one.get("value", "") for one in element.iterfind("param[@name='Dropdown_ListEntry']")]
            chosen = [
                int(one.get("value", 0)) for one in element.iterfind("param[@name='Dropdown_Selected']")
            ]
            return "".join(entries[sum(chosen) :][:1])
        case "note":
            return f"[{element.findtext('note-citation')}]"
    return "" if element.tag in _UNSEEN else text(element)


def _spaced(words: str | None) -> str:
    return (words or "").replace("\n", " ")
