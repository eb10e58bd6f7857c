"""The binary files of Office 97 to 2003, through office-oxide, which gives each as a tree of blocks."""

import json
from collections.abc import Callable, Iterator
from typing import Any, Literal

import office_oxide

from notebound.documents.readers import formats
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.scripts import SHIFTS, shifted, struck
from notebound.documents.readers.spans import SpanningCell, add_table
from notebound.errors import Unreadable

Node = dict[str, Any]
NOTES = ("footnote", "endnote")
_LONGEST_HEADING = 150


def sections(data: bytes, kind: Literal["doc", "ppt"]) -> list[Node]:
    if formats.ENCRYPTED_OFFICE in data:
        raise Unreadable(formats.LOCKED)
    try:
        return list(json.loads(office_oxide.Document.from_bytes(data, kind).to_ir_json())["sections"])
    except office_oxide.OfficeOxideError as error:
        if "encrypt" in str(error).lower():
            raise Unreadable(formats.LOCKED) from error
        raise


def add_blocks(builder: Builder, nodes: list[Node], finish: Callable[[str], str] = str) -> None:
    """`finish` is given each paragraph's text in turn, to add what the tree lacks."""
    for block in _blocks(nodes):
        if block["type"] == "table":
            head = [bool(row.get("is_header")) for row in block["rows"]]
            rows = (
                [
                    SpanningCell(flat_text(cell["content"], finish), cell["col_span"], cell["row_span"])
                    for cell in row["cells"]
                ]
                for row in block["rows"]
            )
            add_table(builder, rows, [*head, False].index(False))
            continue
        words = finish(_words(block))
        # In a file with no heading styles, the library takes the first paragraph for a heading.
        if block["type"] == "heading" and len(words) < _LONGEST_HEADING and not words.endswith("."):
            builder.heading(block["level"], words)
        else:
            builder.paragraph(words)


def flat_text(nodes: list[Node], finish: Callable[[str], str] = str) -> str:
    return " ".join(
        " ".join(flat_text(cell["content"], finish) for row in block["rows"] for cell in row["cells"])
        if block["type"] == "table"
        else finish(_words(block))
        for block in _blocks(nodes)
    )


def _blocks(nodes: list[Node]) -> Iterator[Node]:
    """Paragraphs, headings and tables, out of their lists and text boxes."""
    for node in nodes:
        if node.get("type") in ("paragraph", "heading", "table"):
            yield node
        elif node.get("type") not in NOTES:
            yield from _blocks(node.get("items") or node.get("content") or [])
            yield from _blocks([node["nested"]] if node.get("nested") else [])


def _words(paragraph: Node) -> str:
    text = ""
    for piece in paragraph.get("content") or []:
        words = "\n" if piece["type"] == "line_break" else piece.get("text", "")
        words = shifted(words, SHIFTS.get(piece.get("vertical_align") or "", ""))
        text += struck(words) if piece.get("strikethrough") else words
    return text
