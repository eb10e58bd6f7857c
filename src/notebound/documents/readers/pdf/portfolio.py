"""The files inside a PDF: the members of a portfolio, and attachments."""

from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium

from notebound.documents.readers.containers.members import Member, with_members
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document

# Distiller attaches its own settings.
_NOT_DOCUMENTS = (".joboptions", ".swf")


def with_attachments(document: Document, source: Source) -> Document:
    with closing(pdfium.PdfDocument(source.data)) as pdf:
        return with_members(document, source, _members(pdf))


def _members(pdf: pdfium.PdfDocument) -> Iterator[Member]:
    for index in range(pdf.count_attachments()):
        attachment = pdf.get_attachment(index)
        if not (name := attachment.get_name()).lower().endswith(_NOT_DOCUMENTS):
            try:
                data = bytes(attachment.get_data())
            except pdfium.PdfiumError:
                data = b""
            yield Member(f"attachment {name}", name, data)
