"""Opens a document at a quote. It reads through the gate and the library, just as the agent does."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from starlette.responses import Response

from notebound.apps.servers.app.desk import Desk
from notebound.apps.servers.app.source import drawing, marking
from notebound.apps.servers.app.source.leaves import Leaf, blocks_of, leaves_of
from notebound.apps.servers.app.talks import Talks
from notebound.base.system.workers import Workers
from notebound.documents.library import Document, Library, Unreadable
from notebound.documents.text.sections import outline
from notebound.documents.versions.changes import Comparison, compare_documents
from notebound.evidence.quotes import QuoteNotFound, Span, locate
from notebound.gate import Gate
from notebound.notes.sources import Sources, is_url, open_library

_SECONDS, _OUTLINE = 130, 2000
_library = lru_cache(maxsize=4)(open_library)
T = TypeVar("T")


class _Opened(NamedTuple):
    document: Document
    pdf: Path | None


class Viewer:
    """With a `session`, a source is one of that session's, and otherwise one in the chosen folders."""

    def __init__(self, desk: Desk, talks: Talks) -> None:
        self._desk, self._talks = desk, talks
        self._workers = Workers(_SECONDS)
        self._threads = ThreadPoolExecutor(2)  # Each has a process, so that OCR holds up no picture.
        self._glyphs = lru_cache(maxsize=32)(lambda path, _, *page: self._draw(drawing.glyphs, path, *page))

    def show(
        self, source: str, session: str = "", quote: str = "", line: int | None = None, leaf: int = 0
    ) -> dict[str, Any]:
        """Leaves count from 1. With none, it is the one where the quote begins."""
        document, pdf = self._open(source, session)
        leaves, span = leaves_of(document), _span(document, quote, line)
        quoted = [n for n, each in enumerate(leaves, 1) if each.start < span.end and each.end > span.start]
        number = min(max(leaf or next(iter(quoted), 1), 1), len(leaves))
        shown = leaves[number - 1]
        return {
            "leaf": number,
            "leaves": len(leaves),
            "label": shown.label,
            "page": shown.page if pdf else None,
            "quoted": quoted,
            "blocks": blocks_of(document, shown, span),
            "outline": _outline(document, leaves),
            "warnings": document.warnings,
        }

    def picture(self, source: str, leaf: int, session: str = "") -> Response:
        _, path, shown = self._page(source, session, leaf)
        return Response(self._draw(drawing.picture, str(path), shown.page), media_type="image/jpeg")

    def overlay(
        self, source: str, leaf: int, session: str = "", quote: str = "", line: int | None = None
    ) -> dict[str, Any]:
        """What lies over a drawn page: the marks on the quote, and the words to select."""
        document, path, shown = self._page(source, session, leaf)
        shape, glyphs = self._glyphs(str(path), path.stat().st_mtime_ns, shown.page, "OCR" in shown.label)
        span, text = _span(document, quote, line), document.text
        first, last = (min(max(edge, shown.start), shown.end) for edge in (span.start, span.end))
        marks = marking.marks(glyphs, text[shown.start : first], text[first:last], text[last : shown.end])
        return {"shape": shape, "marks": marks, "words": marking.words(glyphs)}

    def compare(self, old: str, new: str) -> Comparison:
        return compare_documents(old, self._open(old).document, new, self._open(new).document)

    def _open(self, source: str, session: str = "") -> _Opened:
        options, folder, attached = self._desk.options, Path(), {}
        library: Library = self._desk.library
        if session:
            talk = self._talks.find(session)
            state, folder = talk.story.catch_up(), talk.folder
            options, attached = state.options, dict(state.attached)
            library = _library(options, folder)
        sources = Sources(library, Gate(options.documents), folder)
        for name, path in attached.items():
            if Path(path).is_file():
                sources.attach(name, path)
        try:
            name, document = next(sources.candidates(source)) if session else sources.open(source)
        except Unreadable as reason:
            raise Unreadable(f"{source} cannot be opened: {reason}.") from reason
        is_pdf = name.lower().endswith(".pdf") and not is_url(name)
        return _Opened(document, library.path(name) if is_pdf else None)

    def close(self) -> None:
        self._workers.close()
        self._threads.shutdown(cancel_futures=True)

    def _page(self, source: str, session: str, leaf: int) -> tuple[Document, Path, Leaf]:
        document, pdf = self._open(source, session)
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


def _outline(document: Document, leaves: list[Leaf]) -> list[tuple[str, int, int, int]]:
    """Each heading's words, level, leaf and line."""
    entries, number, line, counted = [], 0, 1, 0
    for section in outline(document, clauses=False)[:_OUTLINE]:
        while number + 1 < len(leaves) and leaves[number].end <= section.start:
            number += 1
        line, counted = line + document.text.count("\n", counted, section.start), section.start
        entries.append((section.name, section.level, number + 1, line))
    return entries
