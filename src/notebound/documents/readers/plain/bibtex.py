"""BibTeX files, as documents. An entry is cited by its key."""

from notebound.documents.readers.builder import Builder, one_line
from notebound.documents.readers.papers.entries import BibEntry, entries
from notebound.documents.readers.papers.tex import as_printed
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document


def read(source: Source) -> Document:
    builder = Builder()
    for entry in entries(source.text()):
        if isinstance(entry, BibEntry):
            builder.part(f"entry {entry.key}")
            fields = [f"{name}: {one_line(as_printed(name, value))}" for name, value in entry.fields]
            builder.paragraph("\n".join([f"@{entry.kind} {entry.key}", *fields]))
        else:
            builder.part("unfinished entry")
            builder.paragraph(entry.text)
            builder.warn(f"the entry on line {entry.line} is malformed, and is read as typed")
    return builder.build()
