"""Rich Text Format, with tracked changes taken as accepted."""

from itertools import groupby

from notebound.documents.readers.builder import Builder
from notebound.documents.readers.office.rtf_parser import Parser
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document


def read(source: Source) -> Document:
    parsed = Parser(source.data)
    builder = Builder()
    for in_table, blocks in groupby(parsed.body.blocks(), key=lambda block: isinstance(block, list)):
        if in_table:
            builder.table(blocks)
        else:
            for block in blocks:
                builder.paragraph(str(block))
    for kind, notes in parsed.notes.items():
        for number, note in enumerate(notes, 1):
            builder.part(f"{kind} {number}")
            builder.paragraph(f"[{kind} {number}] {note.flat_text()}")
    builder.margins(margin.flat_text() for margin in parsed.margins)
    return builder.build()
