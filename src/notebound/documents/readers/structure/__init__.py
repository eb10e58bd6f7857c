"""Finds in a document's text what its format does not mark: sections, running heads, a title and a date."""

from collections.abc import Mapping

from msgspec.structs import replace

from notebound.documents.readers.structure import (
    contents,
    front,
    furniture,
    nesting,
    numbering,
    paper,
    titles,
)
from notebound.documents.readers.structure.marks import Look, Mark, Spans
from notebound.documents.text.document import Document


def complete(
    document: Document, looks: Mapping[int, Look] | None = None, stated: Mapping[str, str] | None = None
) -> Document:
    """`looks` has the lines that stand out from the body text, by offset, where the format has fonts.

    `stated` is a PDF's metadata.
    """
    if sum(table.end - table.start + 2 for table in document.tables) >= len(document.text):
        return document
    looks = looks or {}
    running = [*document.furniture, *furniture.running_lines(document)]
    never = Spans([*running, *contents.listings(document, Spans(running))])
    document = front.described(replace(document, furniture=never.spans), looks)
    skipped = Spans([*never.spans, *((table.start, table.end) for table in document.tables)])
    numbered = numbering.numbered(document, looks, skipped)
    marks = {mark.start: mark for mark in (*titles.unnumbered(document, looks, skipped, numbered), *numbered)}
    for heading in document.headings:
        mark = marks.get(heading.start) or Mark(heading.start, heading.text)
        marks[heading.start] = replace(mark, title=mark.title or heading.text, given=heading)
    headings, clauses = nesting.nested([marks[start] for start in sorted(marks)])
    reference = paper.own_reference(document, stated or {})
    return replace(document, headings=headings, clauses=clauses, reference=reference)
