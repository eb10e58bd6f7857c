"""Rich Text Format, through striprtf."""

from itertools import groupby

from striprtf.striprtf import rtf_to_text

from notebound.library.document import Document
from notebound.library.readers.builder import Builder
from notebound.library.readers.source import Source


def read(source: Source) -> Document:
    text: str = rtf_to_text(source.data.decode("cp1252", "replace"), errors="replace")  # type: ignore[no-untyped-call]
    # RTF writes a character outside the basic plane as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")
    builder = Builder()
    # striprtf ends each cell of a table with "|".
    for in_table, lines in groupby(text.splitlines(), key=lambda line: line.endswith("|")):
        if in_table:
            builder.table(line.split("|") for line in lines)
        else:
            for line in lines:
                builder.paragraph(line)
    return builder.build()
