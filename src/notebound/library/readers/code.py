"""Source code, and any text whose structure is unknown."""

from notebound.library.document import Document
from notebound.library.readers.source import Source


def read(source: Source) -> Document:
    return Document(source.text())
