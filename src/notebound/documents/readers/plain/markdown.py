"""Markdown, line for line, with its headings and tables marked."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from msgspec.structs import replace

from notebound.documents.readers import structure
from notebound.documents.readers.plain.front_matter import front_matter
from notebound.documents.readers.plain.markdown_inline import as_shown
from notebound.documents.readers.plain.markdown_marks import without_marks
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document, Heading, Table

_MARK = re.compile(
    r"^(?:[ \t]*+(?P<fence>```++|~~~++)(?P<info>[^`\n]*+)$"
    r"| {0,3}(?P<hashes>#{1,6})[ \t](?P<words>.*)"
    r"|(?:(?<=\n\n)|\A)(?P<underlined>\w.{0,200}+)\n(?P<rule>==++|--++)[ \t]*+$)",
    re.MULTILINE,
)
_RULE_AND_ROWS = re.compile(r"\n(?=[ :-]*+\|)(?=[ :|]*+-)[ :|-]++(?:\n[^\n|]*+\|.*+)++")
_BAR = re.compile(r"(?<!\\)\|")
_AROUND_A_CELL = " \t\xa0*`"


def read(source: Source) -> Document:
    return parse(source.text(), structure.complete)


def parse(text: str, complete: Callable[[Document], Document] = lambda document: document) -> Document:
    front = front_matter(text)
    text = front.text + as_shown(text[front.length :])
    found = tuple(_headings(text, len(front.text)))
    typed = Document(
        text,
        front.title or (found[0].text if found else ""),
        found,
        tables=tuple(pipe_tables(text)),
        furniture=front.settings,
        date=front.date,
        authors=front.authors,
    )
    document = without_marks(complete(typed), front.edits, len(front.text))
    return replace(document, tables=tuple(pipe_tables(document.text))) if document.marks else document


def _headings(text: str, start: int) -> Iterator[Heading]:
    fence = ""
    for mark in _MARK.finditer(text, start):
        if fence:
            if (mark["fence"] or "").startswith(fence) and not mark["info"].strip():
                fence = ""
        elif mark["fence"]:
            fence = mark["fence"]
        elif mark["rule"]:
            yield Heading(mark.start(), 1 if mark["rule"][0] == "=" else 2, mark["underlined"].strip())
        elif words := _without_closing_hashes(mark["words"].strip()):
            yield Heading(mark.start(), len(mark["hashes"]), words)


def pipe_tables(text: str) -> Iterator[Table]:
    if "|" not in text or not any(rule in text for rule in ("-|", "- |", "-:")):
        return
    for body in _RULE_AND_ROWS.finditer(text):
        start = text.rfind("\n", 0, body.start()) + 1
        header = text[start : body.start()].strip()
        if "|" in header and any(map(str.isalnum, header)):
            top, _rule, *rows = text[start : body.end()].split("\n")
            edges = _cell_edges(top)
            columns = tuple(top[first:last] for first, last in zip(edges[::2], edges[1::2], strict=True))
            cells = (edges, (), *map(_cell_edges, rows))
            yield Table(start, body.end(), " | ".join(columns), cells=cells, columns=columns, header_rows=2)


def _cell_edges(line: str) -> tuple[int, ...]:
    """The bars at the ends of a row are optional, and emphasis around a cell is no part of it."""
    bars = [-1, *(bar.start() for bar in _BAR.finditer(line)), len(line)]
    spans = [(left + 1, right) for left, right in pairwise(bars)]
    edges: list[int] = []
    for index, (start, end) in enumerate(spans):
        cell = line[start:end]
        if cell.strip() or 0 < index < len(spans) - 1:
            first = end - len(cell.lstrip(_AROUND_A_CELL))
            edges += (first, first + len(cell.strip(_AROUND_A_CELL)))
    return tuple(edges)


def _without_closing_hashes(words: str) -> str:
    opened = words.rstrip("#")
    return opened.rstrip() if opened.endswith(" ") else words
