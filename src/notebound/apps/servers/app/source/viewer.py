"""Opens a document at a quote. It reads through the gate and the library, just as the agent does."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec import Struct
from starlette.responses import Response

from notebound.apps.servers.app.holdings import Holdings
from notebound.apps.servers.app.source import drawing, marking
from notebound.apps.servers.app.source.leaves import Leaf, Prose, Sheet, blocks_of, leaves_of
from notebound.base.system.workers import Workers
from notebound.documents.library import Document, Unreadable
from notebound.documents.text.sections import outline
from notebound.documents.versions.changes import Comparison, compare_documents
from notebound.errors import UsageError
from notebound.evidence.quotes import QuoteNotFound, Span, locate
from notebound.evidence.values import Citation, Note
from notebound.notes.sources import is_url

_SECONDS, _OUTLINE = 130, 2000
_MAIN = "Main text"
T = TypeVar("T")


class Sought(Struct):
    source: str
    within: str = ""
    """The conversation, grid or fact-check whose document it is. Empty for the chosen folders."""
    quote: str = ""
    line: int | None = None


class Heading(Struct):
    name: str
    level: int
    leaf: int
    line: int


class Opened(Struct):
    leaf: int
    leaves: int
    label: str
    page: int | None
    """Where the leaf can be drawn."""
    quoted: list[int]
    """The leaves that hold the quote."""
    blocks: list[Prose | Sheet]
    outline: list[Heading]
    parts: list[tuple[str, int]]
    """Each sheet, chapter or attached file, with its first leaf."""
    warnings: tuple[str, ...]


class Overlay(Struct):
    """What lies over a drawn page."""

    shape: float
    marks: list[marking.Box]
    heading: marking.Box | None
    words: list[marking.Glyph]
    """To select."""


class _File(NamedTuple):
    document: Document
    pdf: Path | None


class Viewer:
    """Leaves count from 1."""

    def __init__(self, holdings: Callable[[str], Holdings]) -> None:
        self._holdings = holdings
        self._workers = Workers(_SECONDS)
        self._threads = ThreadPoolExecutor(2)  # Each has a process, so that OCR holds up no picture.
        self._glyphs = lru_cache(maxsize=32)(lambda path, _, *page: self._draw(drawing.glyphs, path, *page))

    def show(self, sought: Sought, leaf: int = 0) -> Opened:
        """With no leaf, it is the one where the quote begins."""
        document, pdf = self._open(sought.source, sought.within)
        leaves, span = leaves_of(document), _span(document, sought.quote, sought.line)
        quoted = [n for n, each in enumerate(leaves, 1) if each.start < span.end and each.end > span.start]
        number = min(max(leaf or next(iter(quoted), 1), 1), len(leaves))
        shown = leaves[number - 1]
        return Opened(
            leaf=number,
            leaves=len(leaves),
            label=shown.label,
            page=shown.page if pdf else None,
            quoted=quoted,
            blocks=blocks_of(document, shown, [span]),
            outline=_outline(document, leaves),
            parts=_parts(leaves),
            warnings=document.warnings,
        )

    def picture(self, source: str, leaf: int, within: str = "") -> Response:
        _, path, shown = self._page(source, within, leaf)
        return Response(self._draw(drawing.picture, str(path), shown.page), media_type="image/jpeg")

    def overlay(self, sought: Sought, leaf: int, heading: int = 0) -> Overlay:
        """`heading` is the line of one that the user went to."""
        document, path, shown = self._page(sought.source, sought.within, leaf)
        shape, glyphs = self._glyphs(str(path), path.stat().st_mtime_ns, shown.page, "OCR" in shown.label)

        def marks(span: Span) -> list[marking.Box]:
            first, last = (min(max(edge, shown.start), shown.end) for edge in (span.start, span.end))
            text = document.text
            return marking.marks(glyphs, text[shown.start : first], text[first:last], text[last : shown.end])

        quoted, headed = (
            marks(_span(document, sought.quote, sought.line)),
            marks(_span(document, "", heading)),
        )
        return Overlay(shape, quoted, next(iter(headed), None), marking.words(glyphs))

    def selected(self, sought: Sought, leaf: int, before: str, selection: str) -> Citation:
        """The document's own words for what was selected on a leaf, with their place."""
        document = self._open(sought.source, sought.within).document
        leaves = leaves_of(document)
        start, end, *_ = leaves[min(max(leaf, 1), len(leaves)) - 1]
        if not (found := marking.selected(document.text[start:end], before, selection)):
            raise UsageError(
                "Those words are not in the document's text. Choose “Show text”, and select there."
            )
        first, last = start + found[0], start + found[1]
        note = Note("", "", sought.source)
        return note.cited(document.text[first:last], document.place(first), document)

    def compare(self, old: str, new: str) -> Comparison:
        return compare_documents(old, self._open(old).document, new, self._open(new).document)

    def _open(self, source: str, within: str = "") -> _File:
        holdings = self._holdings(within)
        sources = holdings.sources()
        try:
            name, document = next(sources.candidates(source)) if within else sources.open(source)
        except Unreadable as reason:
            raise Unreadable(f"{source} cannot be opened: {reason}.") from reason
        is_pdf = name.lower().endswith(".pdf") and not is_url(name)
        return _File(document, holdings.library.path(name) if is_pdf else None)

    def close(self) -> None:
        self._workers.close()
        self._threads.shutdown(cancel_futures=True)

    def _page(self, source: str, within: str, leaf: int) -> tuple[Document, Path, Leaf]:
        document, pdf = self._open(source, within)
        leaves = leaves_of(document)
        if not (pdf and 0 < leaf <= len(leaves) and leaves[leaf - 1].page):
            raise Unreadable(f"{source} has no page {leaf} to draw.")
        return document, pdf, leaves[leaf - 1]

    def _draw(self, function: Callable[..., T], *arguments: object) -> T:
        return self._threads.submit(self._workers.run, function, *arguments).result()


def _span(document: Document, quote: str, line: int | None) -> Span:
    """With no quote, the line. Empty where the document no longer holds the quote."""
    if line and line > 0 and not quote:
        lines = document.text.split("\n", line)[:line]
        end = sum(map(len, lines)) + len(lines) - 1
        return Span(end - len(lines[-1]), end)
    with suppress(QuoteNotFound):
        return locate(document, quote, near=line)
    return Span(0, 0)


def _outline(document: Document, leaves: list[Leaf]) -> list[Heading]:
    entries, number, line, counted = [], 0, 1, 0
    for section in outline(document, clauses=False)[:_OUTLINE]:
        while number + 1 < len(leaves) and leaves[number].end <= section.start:
            number += 1
        line, counted = line + document.text.count("\n", counted, section.start), section.start
        entries.append(Heading(section.name, section.level, number + 1, line))
    return entries


def _parts(leaves: list[Leaf]) -> list[tuple[str, int]]:
    firsts: dict[str, int] = {}
    for number, leaf in enumerate(leaves, 1):
        firsts.setdefault(_MAIN if leaf.page or not leaf.label else leaf.label, number)
    return [] if list(firsts) == [_MAIN] else list(firsts.items())[:_OUTLINE]
