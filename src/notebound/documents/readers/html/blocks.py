"""Walks HTML into paragraphs, headings and tables."""

import re
from collections.abc import Iterator
from itertools import takewhile

from selectolax.lexbor import LexborNode

from notebound.documents.readers.builder import Builder
from notebound.documents.readers.scripts import spell_out
from notebound.documents.readers.spans import SpanningCell, add_table, texts_of
from notebound.documents.readers.tables import join_cells

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK_NAMES = (
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer "
    "form header hr legend li main nav ol p pre section summary table td th tr ul"
)
_BLOCKS = {*_BLOCK_NAMES.split(), *_HEADINGS}
_BOXES = {"admonition", "alert", "callout", "caution", "important", "note", "tip", "warning"}
_BLANK_LINE = re.compile(r"\n\s*\n")
_MOST_COLUMNS = 1000
"""That one cell may span, in the HTML standard."""


def add_blocks(builder: Builder, root: LexborNode) -> None:
    text = ""
    for piece in _walk(root, whole_blocks=True):
        if isinstance(piece, str):
            text += piece
            continue
        _add_paragraphs(builder, text)
        text = ""
        if piece.tag == "table":
            _add_table(builder, piece)
        elif piece.tag == "pre":
            builder.verbatim(spell_out(_text(piece)).strip("\n"))
        elif _titles_a_box(piece):
            builder.paragraph(_text(piece))
        else:
            builder.heading(_HEADINGS[piece.tag or ""], _text(piece))
    _add_paragraphs(builder, text)


def _titles_a_box(heading: LexborNode) -> bool:
    """The "Note" above a boxed remark does not head the text after the box."""
    classes = heading.parent.attributes.get("class") if heading.parent else None
    return not _BOXES.isdisjoint((classes or "").split())


def _add_table(builder: Builder, table: LexborNode) -> None:
    """Where each row starts with its own label, as "Born | Paris" does, the first heads no others."""
    caption = " ".join(map(_text, table.css("caption")))
    builder.paragraph(caption)
    rows = table.css("tr:has(> * + *)")
    if all(row.css_first("tr > th:first-child + td:last-child") for row in rows) and not table.css("thead"):
        builder.paragraph("\n".join(map(join_cells, texts_of(_rows(table)))))
    else:
        add_table(builder, _rows(table), len(list(takewhile(_is_header, table.css("tr")))), caption)


def _is_header(row: LexborNode) -> bool:
    if row.parent and row.parent.tag == "thead":
        return True
    return not any(cell.tag == "td" and cell.text(strip=True) for cell in row.iter())


def _add_paragraphs(builder: Builder, text: str) -> None:
    for paragraph in _BLANK_LINE.split(text):
        builder.paragraph(paragraph)


def _walk(root: LexborNode, *, whole_blocks: bool) -> Iterator[str | LexborNode]:
    """Text in reading order. With `whole_blocks`, headings, code and tables come as nodes instead.

    It keeps its own stack, since unclosed tags nest real pages deeper than Python can recurse.
    """
    line_end = "\n" if root.tag == "pre" else " "
    stack: list[str | LexborNode] = [*reversed(list(root.iter(include_text=True)))]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            yield (node.text_content or "").replace("\n", line_end)
        elif whole_blocks and (node.tag in _HEADINGS or node.tag == "pre" or _is_data_table(node)):
            yield node
        else:
            stack += ["\n\n"] if node.tag in _BLOCKS else []
            stack += list(node.iter(include_text=True))[::-1]
            if opening := _opening(node):
                yield opening


def _opening(node: LexborNode) -> str:
    return "\n\n" if node.tag in _BLOCKS else "\n" if node.tag == "br" else ""


def _text(node: LexborNode) -> str:
    return "".join(piece for piece in _walk(node, whole_blocks=False) if isinstance(piece, str))


def _is_data_table(node: LexborNode) -> bool:
    """Old pages and emails use tables for layout."""
    return (
        node.tag == "table"
        and node.attributes.get("role") != "presentation"
        and not any(part.css_first("table") for part in node.iter() if part.is_element_node)
        and node.css_first("tr > * + *") is not None
        and not any(cell.css_first("h1, h2, h3, pre") for cell in node.css("td"))
    )


def _rows(table: LexborNode) -> Iterator[list[SpanningCell]]:
    # A footer may be written before the body, and is shown after it.
    for row in sorted(table.css("tr"), key=lambda row: row.parent is not None and row.parent.tag == "tfoot"):
        yield [
            SpanningCell(_text(cell), min(_span(cell, "colspan"), _MOST_COLUMNS), _span(cell, "rowspan"))
            for cell in row.iter()
            if cell.tag in ("td", "th")
        ]


def _span(cell: LexborNode, name: str) -> int:
    value = cell.attributes.get(name) or ""
    return int(value[:9]) if value.isdecimal() else 1
