"""Source code, and any text whose structure is unknown."""

from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document


def read(source: Source) -> Document:
    return Document(source.text())
