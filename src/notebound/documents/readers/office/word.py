"""Word documents, with tracked changes taken as accepted."""

from collections.abc import Iterator
from itertools import takewhile
from xml.etree.ElementTree import Element, SubElement

from notebound.documents.readers import equations, read_source, structure, symbols
from notebound.documents.readers.archive import Archive
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.containers.members import TooMuchInside, inside, with_members
from notebound.documents.readers.office import graphics, properties
from notebound.documents.readers.office.word_numbering import Numbering, value
from notebound.documents.readers.office.word_styles import Style, Styles, is_on
from notebound.documents.readers.scripts import SHIFTS, shifted, struck
from notebound.documents.readers.source import Source
from notebound.documents.readers.spans import SpanningCell, add_table
from notebound.documents.text.document import Document
from notebound.errors import Unreadable

# "Fallback" repeats a text box for older programs, and "rt" is a pronunciation guide.
_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PIECES = ("t", "p", "tbl", "sym", "checkBox", "ddList", *_CHARACTERS)
_NOTES = ("footnote", "endnote", "comment")
_MOST_COLUMNS = 63


def read(source: Source) -> Document:
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._archive = Archive(source.data)
        self._main = self._archive.office_document()
        self._styles = Styles(next(self._parts("styles"), Element("styles")))
        self._builder = Builder()

    def read(self) -> Document:
        body, builder = self._archive.xml(self._main), self._builder
        for definitions in self._parts("numbering"):
            self._number_paragraphs(body, Numbering(definitions))
        labels = _number_notes(body)
        self._add_blocks(body)
        for kind in _NOTES:
            for note in (note for notes in self._parts(f"{kind}s") for note in notes):
                if label := labels.get((kind, note.get("id"))):
                    builder.part(label)
                    builder.paragraph(f"[{label}] {self._flat_text(note)}")
        builder.margins(map(self._flat_text, [*self._parts("header"), *self._parts("footer")]))
        document = builder.build()
        if body.find(".//altChunk") is not None:
            document = structure.complete(document)
        document = properties.described(document, properties.of_office(self._archive))
        return with_members(document, self._source, graphics.embedded_files(self._archive, self._main, ""))

    def _parts(self, kind: str) -> Iterator[Element]:
        return map(self._archive.xml, self._archive.related(self._main, kind).values())

    def _number_paragraphs(self, parent: Element, numbering: Numbering) -> None:
        for paragraph in filter(len, _find(parent, "p")):
            style = self._styles.of_paragraph(paragraph)
            mark = {setting.tag for setting in paragraph.iterfind("pPr/rPr/*") if is_on(setting)}
            is_gone = style.hidden or mark & {"del", "moveFrom", "vanish"}
            if not is_gone and (number := numbering.advance(style.list_id, style.depth)):
                paragraph.insert(0, run := Element("r"))
                SubElement(run, "t").text = f"{number} "
            for box in _find(paragraph, "txbxContent"):
                self._number_paragraphs(box, numbering.of_text_boxes())

    def _add_blocks(self, parent: Element) -> None:
        initial = ""
        for block in _find(parent, "p", "tbl", "altChunk"):
            if block.tag == "altChunk":
                self._add_chunk(block)
            elif block.tag == "tbl":
                self._add_table(block)
            elif len(block) == 0:
                continue
            elif any(frame.get("dropCap", "none") != "none" for frame in block.iterfind("pPr/framePr")):
                initial += self._text(block)
            else:
                self._add_paragraph(initial + self._text(block), self._styles.of_paragraph(block))
                initial = ""
            for link in _find(block, *graphics.TAGS):
                graphics.add_graphic(self._builder, self._archive, self._main, link, "")
        self._builder.paragraph(initial)

    def _add_paragraph(self, text: str, style: Style) -> None:
        if style.in_contents:
            with self._builder.furniture():
                self._builder.paragraph(text)
        elif style.heading_level:
            self._builder.heading(style.heading_level, text)
        else:
            self._builder.paragraph(text)

    def _add_chunk(self, chunk: Element) -> None:
        """A web page, an RTF file or another document, which Word turns into text when it opens the file."""
        name = self._archive.related(self._main, "aFChunk").get(chunk.get("r:id", ""))
        try:
            if not name:
                raise Unreadable("it is missing from the file")
            self._builder.include(read_source(inside(self._source, name, self._archive.read(name))))
        except TooMuchInside:
            raise
        except Unreadable as reason:
            self._builder.warn(f"an imported passage not read: {reason}")

    def _add_table(self, table: Element) -> None:
        head = takewhile(lambda row: any(map(is_on, row.iterfind("trPr/tblHeader"))), _live_rows(table))
        add_table(self._builder, self._rows(table), len(list(head)), value(table, "tblPr/tblCaption"))

    def _rows(self, table: Element) -> Iterator[list[SpanningCell]]:
        above: dict[int, str] = {}
        for row in _live_rows(table):
            column = min(int(value(row, "trPr/gridBefore") or 0), _MOST_COLUMNS)
            cells, texts = [SpanningCell("")] * column, {}
            for cell in _find(row, "tc"):
                text = self._flat_text(cell)
                if (
                    not text
                    and cell.find("tcPr/vMerge") is not None
                    and value(cell, "tcPr/vMerge") != "restart"
                ):
                    text = above.get(column, "")
                cells.append(SpanningCell(text, min(int(value(cell, "tcPr/gridSpan") or 1), _MOST_COLUMNS)))
                texts[column] = text
                column += cells[-1].columns
            yield cells
            above = texts

    def _flat_text(self, parent: Element) -> str:
        return " ".join(map(self._text, _find(parent, "p"))).strip()

    def _text(self, paragraph: Element) -> str:
        outer, text = self._styles.of_paragraph(paragraph), ""
        for run in _find(paragraph, "r", "oMath"):
            if (style := self._styles.of_run(run, outer)).hidden:
                continue
            if run.tag == "oMath":
                words = equations.from_office(run)
            else:
                words = "".join(self._piece(piece, style.font) for piece in _find(run, *_PIECES))
            words = shifted(words, SHIFTS.get(style.shift, ""))
            text += struck(words) if style.struck else words
        return text

    def _piece(self, element: Element, font: str) -> str:
        match element.tag:
            case "t":
                return symbols.as_shown(element.text or "", font)
            # A paragraph or table inside a run belongs to a text box.
            case "p":
                return f"\n{self._text(element)}\n"
            case "tbl":
                return "".join(f"\n{' | '.join(cell.text for cell in row)}\n" for row in self._rows(element))
            case "sym":
                return symbols.sign(int(element.get("char", "0"), 16), element.get("font", font))
            case "checkBox":
                return (
                    "☒" if any(map(is_on, element.findall("checked") or element.findall("default"))) else "☐"
                )
            case "ddList":
                chosen = int(value(element, "result") or value(element, "default") or 0)
                return "".join(entry.get("val", "") for entry in element.findall("listEntry")[chosen:][:1])
        return _CHARACTERS[element.tag]


def _number_notes(body: Element) -> dict[tuple[str, str | None], str]:
    """Labels the notes in the order Word shows them, and writes the marks of footnotes into the text."""
    labels = {}
    for kind in _NOTES:
        for number, mark in enumerate(_find(body, f"{kind}Reference"), 1):
            labels[kind, mark.get("id")] = f"{kind} {number}"
            if kind != "comment":
                mark.tag, mark.text = "t", f"[{number}]"
    return labels


def _live_rows(table: Element) -> Iterator[Element]:
    return (row for row in _find(table, "tr") if row.find("trPr/del") is None)


def _find(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost visible elements with these tags, through links, insertions and form controls."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif len(child) and child.tag not in _UNSEEN:
            yield from _find(child, *tags)
