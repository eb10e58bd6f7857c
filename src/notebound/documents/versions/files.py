"""Comparing two files."""

from pathlib import Path

from notebound.documents.library import Document, Library, Unreadable
from notebound.documents.versions.changes import Comparison, compare_documents
from notebound.errors import UsageError


def compare(old: str | Path, new: str | Path, *, ocr: bool = True) -> Comparison:
    """The clauses that were added, removed, moved and changed between two files of any readable formats.

    Changed figures, dates and negations come first. A file that cannot be read raises `UsageError`.
    """
    return compare_documents(str(old), _read(old, ocr), str(new), _read(new, ocr))


def _read(path: str | Path, ocr: bool) -> Document:
    library = Library(None, ocr=ocr)
    library.attach(Path(path).expanduser(), "file")
    try:
        return library.document("file")
    except Unreadable as reason:
        raise UsageError(f"Cannot compare {path}: {reason}.") from reason
