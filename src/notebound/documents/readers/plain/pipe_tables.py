"""Tables that are drawn with bars, in Markdown and in plain text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from notebound.documents.text.document import Table

_RULE_AND_ROWS = re.compile(r"\n(?=[ :-]*+\|)(?=[ :|]*+-)[ :|-]++(?:\n[^\n|]*+\|.*+)++")
_BAR = re.compile(r"(?<!\\)\|")
_AROUND_A_CELL = " \t\xa0*`"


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
