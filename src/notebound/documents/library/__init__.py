"""Documents: finding them, reading them and searching them."""

from notebound.documents.library.folder import SkippedFile
from notebound.documents.library.index import Clause
from notebound.documents.library.library import Library
from notebound.documents.text.document import Document, Place
from notebound.documents.text.languages import detect_language
from notebound.documents.text.passages import Passage
from notebound.documents.text.terms import analyse, stop_terms
from notebound.errors import Unreadable

__all__ = [
    "Clause",
    "Document",
    "Library",
    "Passage",
    "Place",
    "SkippedFile",
    "Unreadable",
    "analyse",
    "detect_language",
    "stop_terms",
]
