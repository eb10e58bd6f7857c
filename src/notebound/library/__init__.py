"""Documents: finding them, reading them, searching them and locating quotes in them."""

from notebound.library.document import Document, Place, Unreadable
from notebound.library.folder import SkippedFile
from notebound.library.index import Clause
from notebound.library.languages import detect_language
from notebound.library.library import Library
from notebound.library.passages import Passage
from notebound.library.quotes import QuoteNotFound, Span, locate
from notebound.library.terms import analyse, stop_terms

__all__ = [
    "Clause",
    "Document",
    "Library",
    "Passage",
    "Place",
    "QuoteNotFound",
    "SkippedFile",
    "Span",
    "Unreadable",
    "analyse",
    "detect_language",
    "locate",
    "stop_terms",
]
