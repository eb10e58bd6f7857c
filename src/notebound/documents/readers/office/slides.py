"""PowerPoint presentations, with speaker notes, comments, tables, charts and diagrams."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from xml.etree.ElementTree import Element

from notebound.documents.readers.archive import Archive
from notebound.documents.readers.builder import Builder, one_line
from notebound.documents.readers.containers.members import with_members
from notebound.documents.readers.office import drawing, graphics, properties
from notebound.documents.readers.office.reading_order import Box, in_reading_order
from notebound.documents.readers.source import Source
from notebound.documents.readers.spans import SpanningCell, add_table
from notebound.documents.text.document import Document

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "hdr", "ftr")


def read(source: Source) -> Document:
    archive = Archive(source.data)
    main = archive.office_document()
    slides = archive.related(main, "slide")
    places = cache(lambda layout: _places(archive, layout))
    builder, embedded = Builder(), []
    for number, entry in enumerate(archive.xml(main).iterfind("sldIdLst/sldId"), 1):
        name = slides[entry.attrib["r:id"]]
        slide = drawing.shown(archive.xml(name))
        label = f"slide {number}" + " (hidden)" * (slide.get("show") in ("0", "false"))
        layout = next(iter(archive.related(name, "slideLayout").values()), "")
        builder.part(label, number)
        for shape in _in_order(slide, places(layout)):
            _add_shape(builder, shape)
            for link in (element for element in shape.iter() if element.tag in graphics.TAGS):
                graphics.add_graphic(builder, archive, name, link, f"{label}: ")
        builder.part(f"{label}, notes", number)
        for notes in archive.related(name, "notesSlide").values():
            for shape in _in_order(drawing.shown(archive.xml(notes)), {}):
                _add_shape(builder, shape)
        for count, comment in enumerate(_comments(archive, name), 1):
            builder.part(f"{label}, comment {count}", number)
            builder.paragraph(f"[comment {count}] {one_line(comment)}")
        embedded.append(graphics.embedded_files(archive, name, f"{label}, "))
    document = properties.described(builder.build(), properties.of_office(archive))
    return with_members(document, source, chain.from_iterable(embedded))


def _in_order(group: Element, places: dict[str, Box]) -> Iterator[Element]:
    """The title, and then the other shapes as they lie. Those of a group stay together."""
    shapes = [shape for shape in _shapes(group) if _role(shape) not in _FURNITURE and _says_something(shape)]
    yield from (shape for shape in shapes if _role(shape) in _TITLES)
    others = [shape for shape in shapes if _role(shape) not in _TITLES]
    for shape in in_reading_order(others, [_box(shape, places) for shape in others]):
        yield from _in_order(shape, places) if shape.tag == "grpSp" else [shape]


def _shapes(parent: Element) -> Iterator[Element]:
    for child in parent:
        yield from [child] if child.tag in ("sp", "grpSp", "graphicFrame") else _shapes(child)


def _says_something(shape: Element) -> bool:
    return any(part.tag in graphics.TAGS or (part.tag == "t" and part.text) for part in shape.iter())


def _add_shape(builder: Builder, shape: Element) -> None:
    if (table := shape.find(".//tbl")) is not None:
        add_table(builder, map(_cells, table.iter("tr")))
    elif _role(shape) in _TITLES:
        builder.heading(1, drawing.text(shape))
    else:
        for paragraph in drawing.paragraphs(shape):
            builder.paragraph(paragraph)


def _cells(row: Element) -> list[SpanningCell]:
    return [
        SpanningCell(drawing.text(cell), int(cell.get("gridSpan", 1)), int(cell.get("rowSpan", 1)))
        for cell in row.iterfind("tc")
        if not {cell.get("hMerge"), cell.get("vMerge")} & {"1", "true"}
    ]


def _comments(archive: Archive, slide: str) -> Iterator[str]:
    """Each comment, and then the replies to it."""
    for name in archive.related(slide, "comments").values():
        for comment in archive.xml(name).iter():
            if comment.tag in ("cm", "reply"):
                yield comment.findtext("text") or " ".join(map(drawing.text, comment.iterfind("txBody")))


def _places(archive: Archive, layout: str) -> dict[str, Box]:
    """Where a layout, or its master, puts the placeholders that a slide has not moved."""
    places: dict[str, Box] = {}
    for name in filter(None, [*archive.related(layout, "slideMaster").values(), layout]):
        for shape in archive.xml(name).iter("sp"):
            placeholder = shape.find("*/nvPr/ph")
            if placeholder is not None and (box := _box(shape, places)):
                key = placeholder.get("idx", "0") if name == layout else placeholder.get("type", "body")
                places[key] = box
    return places


def _box(shape: Element, places: dict[str, Box]) -> Box | None:
    for frame in [*shape.iterfind("xfrm"), *shape.iterfind("*/xfrm")]:
        corner, size = frame.find("off"), frame.find("ext")
        if corner is not None and size is not None:
            lengths = corner.get("x", 0), corner.get("y", 0), size.get("cx", 0), size.get("cy", 0)
            return Box(*map(float, lengths))
    if (placeholder := shape.find("*/nvPr/ph")) is None:
        return None
    return places.get(placeholder.get("idx", "0")) or places.get(placeholder.get("type", "body"))


def _role(shape: Element) -> str | None:
    placeholder = shape.find("nvSpPr/nvPr/ph")
    return None if placeholder is None else placeholder.get("type")
