"""Markdown, line for line, with its headings and tables marked."""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from notebound.documents.readers import structure
from notebound.documents.readers.plain.front_matter import front_matter
from notebound.documents.readers.plain.markdown_inline import as_shown
from notebound.documents.readers.plain.markdown_marks import without_marks
from notebound.documents.readers.plain.pipe_tables import pipe_tables
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document, Heading

_MARK = re.compile(
    r"^(?:[ \t]*+(?P<fence>```++|~~~++)(?P<info>[^`\n]*+)$"
    r"| {0,3}(?P<hashes>#{1,6})[ \t](?P<words>.*)"
    r"|(?:(?<=\n\n)|\A)(?P<underlined>\w.{0,200}+)\n(?P<rule>==++|--++)[ \t]*+$)",
    re.MULTILINE,
)


def read(source: Source) -> Document:
    return parse(source.text(), structure.complete)


def parse(text: str, complete: Callable[[Document], Document] = lambda document: document) -> Document:
    front = front_matter(text)
    text = front.text + as_shown(text[front.length :])
    found = tuple(_headings(text, len(front.text)))
    typed = Document(
        text,
        front.title or (found[0].text if found else ""),
        found,
        tables=tuple(pipe_tables(text)),
        furniture=front.settings,
        date=front.date,
        authors=front.authors,
    )
    document = without_marks(complete(typed), front.edits, len(front.text))
    return replace(document, tables=tuple(pipe_tables(document.text))) if document.marks else document


def _headings(text: str, start: int) -> Iterator[Heading]:
    fence = ""
    for mark in _MARK.finditer(text, start):
        if fence:
            if (mark["fence"] or "").startswith(fence) and not mark["info"].strip():
                fence = ""
        elif mark["fence"]:
            fence = mark["fence"]
        elif mark["rule"]:
            yield Heading(mark.start(), 1 if mark["rule"][0] == "=" else 2, mark["underlined"].strip())
        elif words := _without_closing_hashes(mark["words"].strip()):
            yield Heading(mark.start(), len(mark["hashes"]), words)


def _without_closing_hashes(words: str) -> str:
    opened = words.rstrip("#")
    return opened.rstrip() if opened.endswith(" ") else words
