"""Cuts a document into the passages that are searched: a paragraph or a few rows, under their headings."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from notebound.documents.text.document import Document, Heading, Table
from notebound.documents.text.languages import DEFAULT, common_words

SHORTEST = 400
"""Paragraphs under one heading are joined until they are this long."""
LONGEST = 1500

_LONGEST_LABEL = 300
"""Every passage repeats its title and headings, so one that runs on must be cut short."""
_LONGEST_TERM = 60
_OPENS_WITH_A_NAME = re.compile(r"([^\n,;:(]{2,80}?)(?: ?\(|, | (?:is|was|are|were) )")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_VISIBLE = re.compile(r"\S")
_BREAKS = (
    (".\n", "?\n", "!\n", "。\n"),
    (". ", "? ", "! ", "。", "？", "！", "। "),
    ("\n",),
    (" ", "，", "、"),
)
"""Where to cut an over-long paragraph, best first."""


class Passage(Struct, frozen=True, array_like=True, gc=False):
    """`text` is `document.text[start:end]`."""

    source: str
    start: int
    end: int
    text: str
    title: str = ""
    headings: tuple[str, ...] = ()
    """The headings above it, outermost first."""
    headers: str = ""
    """The column headers, where the passage is rows of a table."""
    language: str = ""
    score: float = 0.0


def split_passages(source: str, document: Document, language: str) -> Iterator[Passage]:
    """Every visible character but the furniture is in exactly one passage, and no passage crosses a page."""
    text, title = document.text, document.title[:_LONGEST_LABEL] or _subject(document.text)
    for first, last, headings, table in _sections(document):
        headers = table.headers[:LONGEST] if table else ""
        for start, end in _cut(text, first, last, in_table=table is not None):
            body = text[start:end].rstrip()
            yield Passage(source, start, start + len(body), body, title, headings, headers, language)


def _subject(text: str) -> str:
    """In place of a title, the name that opens the first sentence: "Ilse Marwick (born 1931) was ..."."""
    opening = _OPENS_WITH_A_NAME.match(text.lstrip()[:_LONGEST_LABEL])
    name = opening[1].strip('"“”') if opening else ""
    words = [word for word in name.split() if word.lower() not in common_words()[DEFAULT]]
    return name if 2 * sum(word != word.lower() for word in words) > len(words) else ""


def _sections(document: Document) -> Iterator[tuple[int, int, tuple[str, ...], Table | None]]:
    """The stretches between headings, pages and the edges of tables, without the furniture."""
    headings = {heading.start: heading for heading in (*_sheet_names(document), *document.headings)}
    clauses = {clause.start: clause for clause in document.clauses}
    tables = {table.start: table for table in document.tables}
    furniture = dict(document.furniture)
    hard_edges = {
        len(document.text),
        *(part.start for part in document.parts),
        *(entry.start for entry in document.entries),
        *furniture,
        *furniture.values(),
    }
    hard_edges.update(table.end for table in document.tables)
    trail: list[Heading] = []
    table = None
    start = previous = 0
    for edge in sorted({0, *hard_edges, *headings, *tables, *clauses}):
        # A clause with no title goes on in the same passage, unless it ends a section that has one.
        mark = headings.get(edge) or clauses.get(edge)
        outer = [heading for heading in trail if not mark or heading.level < mark.level]
        if outer == trail and not (edge in hard_edges or edge in headings or edge in tables):
            continue
        # A heading with nothing under it would be a passage that says nothing, so it joins what follows.
        joins = (
            previous in headings
            and _is_bare(document.text, headings[previous], edge)
            and edge not in hard_edges
        )
        if edge > start and not joins:
            yield start, edge, tuple(heading.text[:_LONGEST_LABEL] for heading in trail), table
            start = edge
        start = max(start, furniture.get(edge, start))
        trail = [*outer, headings[edge]] if edge in headings else outer
        table = tables.get(edge, table if table and edge < table.end else None)
        previous = edge


def _sheet_names(document: Document) -> list[Heading]:
    """Among several sheets, a row is of the month or the branch that its sheet is named for."""
    sheets = [part for part in document.parts if part.label.startswith("sheet ")]
    names = [Heading(start=each.start, level=0, text=each.label.removeprefix("sheet ")) for each in sheets]
    return names if len(names) > 1 else []


def _is_bare(text: str, heading: Heading, end: int) -> bool:
    """Leaves room for the heading's markup, such as an underline."""
    under = text[heading.start : min(end, heading.start + 4 * _LONGEST_LABEL)]
    is_markup = (
        len(under) <= 2 * len(heading.text) + 8 and ". " not in under and not under.rstrip().endswith(".")
    )
    if is_markup:
        return True
    further_letters = islice(filter(str.isalnum, under), sum(map(str.isalnum, heading.text)), None)
    return not any(further_letters)


def _cut(text: str, start: int, end: int, *, in_table: bool) -> Iterator[tuple[int, int]]:
    while visible := _VISIBLE.search(text, start, end):
        start = visible.start()
        stop = _end_of_rows(text, start, end) if in_table else _end_of_prose(text, start, end)
        yield start, stop
        start = stop


def _end_of_rows(text: str, start: int, end: int) -> int:
    limit = min(end, start + 4 * LONGEST)
    line_end = text.find("\n", start + SHORTEST, limit)
    if line_end >= 0:
        return line_end
    return end if limit == end else _best_break(text, start, limit)


def _end_of_prose(text: str, start: int, end: int) -> int:
    limit = start + LONGEST
    blank = first = _BLANK_LINE.search(text, start + SHORTEST, min(end, limit))
    while blank and _leads_on(text, start, blank.start()):
        blank = _BLANK_LINE.search(text, blank.end(), min(end, limit))
    if not blank and end > limit:
        blank = first
    if blank and (end > limit or end - blank.end() >= SHORTEST // 2):
        return blank.start()
    if end <= limit:
        return end
    return _best_break(text, start, min(limit, end - SHORTEST // 2))


def _leads_on(text: str, start: int, end: int) -> bool:
    """Whether the text needs what follows: it ends in a colon, in a short label or inside fenced code."""
    last = text[end - 1]
    if last in ".。":
        return False
    return (
        last in ":："
        or text.find("\n\n", end - _LONGEST_TERM, end) >= 0
        or text.count("```", start, end) % 2 == 1
    )


def _best_break(text: str, start: int, limit: int) -> int:
    for marks in _BREAKS:
        places = [(text.rfind(mark, start + SHORTEST, limit), len(mark)) for mark in marks]
        place, length = max(places)
        if place >= 0:
            return place + length
    return limit
