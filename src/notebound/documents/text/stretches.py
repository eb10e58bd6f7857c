"""The stretch of a document that pages, lines or a section's name ask for."""

import re

from notebound.documents.text.document import Document
from notebound.documents.text.sections import find_sections
from notebound.documents.text.sentences import Span
from notebound.errors import NoteboundError

_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?")


class NoSuchStretch(NoteboundError):
    pass


def page_span(document: Document, pages: str) -> Span:
    """`pages` is "3" or "3-5". A document with no pages is all page 1."""
    first, last = _range(pages)
    paged = [(part.page, part.start) for part in document.parts if part.page] or [(1, 0)]
    start = next((start for page, start in paged if page >= first), None)
    if start is None:
        has = f"has {paged[-1][0]} pages" if any(p.page for p in document.parts) else "has no pages"
        raise NoSuchStretch(f"There is no page {first}: the document {has}.")
    return start, next((start for page, start in paged if page > (last or first)), len(document.text))


def line_span(document: Document, lines: str) -> Span:
    """`lines` is "10-20", or "10" for everything from there."""
    first, last = _range(lines)
    text = document.text
    start = _after_lines(text, first - 1)
    if start >= len(text) and first > 1:
        raise NoSuchStretch(f"That is past the end: the document has {len(text.splitlines())} lines.")
    return start, _after_lines(text, last) if last else len(text)


def section_span(document: Document, name: str) -> Span:
    """A section, sheet or chapter. Of several with one name the longest, since the others only mention it."""
    spans = [(section.start, section.end) for section in find_sections(document, name)]
    ends = [*(part.start for part in document.parts[1:]), len(document.text)]
    for part, end in zip(document.parts, ends, strict=False):
        if name.strip().casefold() in (part.label.casefold(), part.label.casefold().partition(" ")[2]):
            spans += [] if part.page else [(part.start, end)]
    if not spans:
        raise NoSuchStretch(f"There is no section called {name}. The outline names them.")
    return max(spans, key=lambda span: span[1] - span[0])


def _range(written: str) -> tuple[int, int | None]:
    found = _RANGE.fullmatch(written)
    if not found or (found[2] and int(found[2]) < int(found[1])):
        raise NoSuchStretch(f"{written} is no number or range. Give one such as 3 or 3-5.")
    return max(int(found[1]), 1), int(found[2]) if found[2] else None


def _after_lines(text: str, count: int) -> int:
    lines = text.split("\n", min(count, len(text)))
    return len(text) - len(lines[-1]) if len(lines) > count else len(text)
