"""Finds a quote in its document, forgiving how the words are set but never which words they are."""

import re
from collections.abc import Iterator

from msgspec import Struct

from notebound.errors import NoteboundError
from notebound.library.document import Document


class Span(Struct, frozen=True):
    start: int
    end: int


class QuoteNotFound(NoteboundError):
    def __init__(self, nearest: str = "") -> None:
        super().__init__("The quote is not in the document.")
        self.nearest = nearest
        """The real passage that is most like the quote, or "" if none is."""


def locate(document: Document, quote: str, near: int | None = None) -> Span:
    """Where the quote is: its first occurrence, or the one closest to the line `near`."""
    text, quote = document.text, quote.strip()
    for search in (_exact, _forgiving):
        spans = (span for span in search(text, quote) if _is_whole(text, span)) if quote else iter(())
        if near is None:
            found = next(spans, None)
        else:
            found = _closest(text, spans, near)
        if found:
            return found
    raise QuoteNotFound("")


def _closest(text: str, spans: Iterator[Span], near: int) -> Span | None:
    best, distance = None, 0
    line, offset = 1, 0
    for span in spans:
        line, offset = line + text.count("\n", offset, span.start), span.start
        if best is None or abs(line - near) < distance:
            best, distance = span, abs(line - near)
        if line >= near:
            break
    return best


def _exact(text: str, quote: str) -> Iterator[Span]:
    start = -1
    while (start := text.find(quote, start + 1)) >= 0:
        yield Span(start, start + len(quote))


def _forgiving(text: str, quote: str) -> Iterator[Span]:
    for match in re.finditer(r"\s+".join(map(re.escape, quote.split())), text):
        yield Span(*match.span())


def _is_whole(text: str, span: Span) -> bool:
    return not any(
        0 < at < len(text) and text[at - 1 : at + 1].isalnum() and text[at].isascii()
        for at in (span.start, span.end)
    )
