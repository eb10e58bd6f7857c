"""PowerPoint's .ppt files, with speaker notes."""

import re

from notebound.documents.readers.builder import Builder
from notebound.documents.readers.office import binary
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document

# The headers of the records, from Microsoft's MS-PPT and MS-ODRAW, that the library passes over.
_NOT_READ = {
    rb"\x22\xf1..\0\0\x9f\x03": "a table is read cell by cell, without its rows and headers",
    rb"\x0f\0\xe0\x2e..\0\0": "comments are not read",
    rb"\x0f\0\xcc\x0f..\0\0": "embedded objects, such as charts, are not read",
}


def read(source: Source) -> Document:
    builder = Builder()
    for number, slide in enumerate(binary.sections(source.data, "ppt"), 1):
        builder.part(f"slide {number}", number)
        binary.add_blocks(builder, slide["elements"])
        builder.part(f"slide {number}, notes", number)
        binary.add_blocks(builder, slide.get("speaker_notes") or [])
    for record, loss in _NOT_READ.items():
        if re.search(record, source.data, re.DOTALL):
            builder.warn(f"in .ppt, {loss}; save it as .pptx")
    return builder.build()
