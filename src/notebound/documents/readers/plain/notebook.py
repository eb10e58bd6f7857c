"""Jupyter notebooks: each cell, and the text that it printed."""

import re

import msgspec
from msgspec import Struct

from notebound.documents.readers.builder import Builder
from notebound.documents.readers.plain import markdown
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document

_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


class _Shown(Struct):
    plain: str | list[str] = msgspec.field(default="", name="text/plain")
    markdown: str | list[str] = msgspec.field(default="", name="text/markdown")


class _Output(Struct):
    text: str | list[str] = ""
    data: _Shown = msgspec.field(default_factory=_Shown)
    ename: str = ""
    evalue: str = ""


class _Cell(Struct):
    cell_type: str
    source: str | list[str] = ""
    outputs: tuple[_Output, ...] = ()


class _Notebook(Struct):
    cells: list[_Cell]


def read(source: Source) -> Document:
    builder = Builder()
    for number, cell in enumerate(msgspec.json.decode(source.text(), type=_Notebook).cells, 1):
        builder.part(f"cell {number}")
        text = _joined(cell.source)
        builder.include(markdown.parse(text) if cell.cell_type == "markdown" else Document(text))
        for output in cell.outputs:
            error = f"{output.ename}: {output.evalue}" if output.ename else ""
            builder.verbatim(_joined(output.text or output.data.markdown or output.data.plain or error))
    return builder.build()


def _joined(lines: str | list[str]) -> str:
    return "\n".join(_COLOUR.sub("", "".join(lines)).splitlines())
