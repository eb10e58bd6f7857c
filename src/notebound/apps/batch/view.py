"""One document of a library, as if it were the only one."""

from collections.abc import Collection
from typing import Any

from notebound.documents.library import Document, Library, Passage, SkippedFile, Unreadable
from notebound.documents.library.index import Clauses
from notebound.errors import NoteboundError


class OneDocument(Library):
    """It shares the library's index and caches, and never looks the folder over.

    So a cell cannot quote a neighbouring document, and costs the same however many there are.
    """

    def __init__(self, library: Library, source: str, digest: str) -> None:
        vars(self).update(vars(library))
        self._whole, self._source, self._digest = library, source, digest

    def refresh(self, *args: Any, **kwargs: Any) -> None:
        pass

    def files(self) -> list[str]:
        return [self._source]

    def skipped(self) -> list[SkippedFile]:
        return []

    def warnings(self) -> list[SkippedFile]:
        warnings = self._current().entries[self._source].warnings
        return [SkippedFile(self._source, "; ".join(warnings))] if warnings else []

    def fingerprint(self) -> str:
        return self._digest

    def digests(self) -> dict[str, str]:
        return {self._source: self._digest}

    def document(self, source: str) -> Document:
        if source != self._source:
            raise Unreadable(f"only {self._source} is in view")
        try:
            return self._whole.document(source)
        except Unreadable as error:  # A search passes over an unreadable document, and here it has no other.
            raise NoteboundError(f"{source} can no longer be read: {error}") from error

    def search(
        self,
        query: str | Clauses,
        limit: int = 10,
        *,
        sources: Collection[str] | None = None,
        openings: bool = False,
    ) -> list[Passage]:
        return self._whole.search(query, limit, sources=[self._source], openings=openings)
