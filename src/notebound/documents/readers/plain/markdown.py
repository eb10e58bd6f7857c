"""Markdown, line for line, with its headings and tables marked."""

import re
from collections.abc import Iterator
from itertools import pairwise

from notebound.documents.readers import structure
from notebound.documents.readers.plain.markdown_inline import as_shown
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document, Heading, Table
from notebound.documents.text.periods import stated_date

_FRONT_MATTER = re.compile(r"--- *\n(?=[\w-]+:|# [^\n]*\n[\w-]+:)(.*?)\n(?:---|\.\.\.) *\n", re.DOTALL)
_FIELD = re.compile(r"^(\w+):(.*)", re.MULTILINE)
_WORDS_OF_A_DESCRIPTION = 6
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
    return structure.complete(parse(source.text()))


def parse(text: str) -> Document:
    front = _FRONT_MATTER.match(text)
    fields = {
        field[1].lower(): field[2].strip(" \t'\"") for field in _FIELD.finditer(front[0] if front else "")
    }
    above, settings = _front_matter(front[0], fields.get("title", "")) if front else ("", [])
    text = above + as_shown(text[front.end() if front else 0 :])
    found = tuple(_headings(text, len(above)))
    return Document(
        text,
        fields.get("title") or (found[0].text if found else ""),
        found,
        tables=tuple(pipe_tables(text)),
        furniture=tuple(settings),
        date=stated_date(fields.get("date", "")),
        authors=(fields["author"],) if fields.get("author", "")[:1].isalpha() else (),
    )


def _front_matter(block: str, title: str) -> tuple[str, list[tuple[int, int]]]:
    """Its lines with the title as bare words, and the spans of the settings. A description is no setting."""
    text, settings = "\n", []
    for line in block.split("\n")[1:-2]:
        if line.lower().startswith("title:"):
            line = title
        elif line.count(" ") < _WORDS_OF_A_DESCRIPTION and line.strip():
            settings.append((len(text), len(text) + len(line)))
        text += f"{line}\n"
    return f"{text}\n", settings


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
