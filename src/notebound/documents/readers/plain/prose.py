"""Plain text and reStructuredText, where a heading is an underlined line."""

import re
from collections.abc import Iterator

from notebound.documents.readers import structure
from notebound.documents.readers.plain.pipe_tables import pipe_tables
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document, Heading

# Starting with a literal lets the regex engine skip from line to line.
_UNDERLINE = re.compile(r"""\n([-=~^*#+"'`_.:])\1\1++[ \t]*+(?![^\n])""")
_DEFINITION = re.compile(
    r"\.\. (?:\w+:)?(?:function|method|classmethod|staticmethod|class|exception|data|attribute|property"
    r"|coroutinefunction|coroutinemethod|macro|type|member|var|struct|envvar|option|cmdoption|opcode"
    r"|decorator|describe):: +(\S.*)"
)
_BELOW_ANY_SECTION = 20
_LONGEST_HEADING = 200


def read(source: Source) -> Document:
    text = source.text()
    underlined = list(_headings(text))
    title = underlined[0].text if underlined else ""
    headings = sorted([*underlined, *_definitions(text)], key=lambda heading: heading.start)
    return structure.complete(Document(text, title, tuple(headings), tables=tuple(pipe_tables(text))))


def _headings(text: str) -> Iterator[Heading]:
    """A style's level is the order in which the document first uses it."""
    levels: dict[tuple[str, bool], int] = {}
    previous_end = -1
    for underline in _UNDERLINE.finditer(text):
        end = underline.start()
        start = text.rfind("\n", 0, end) + 1
        line, rule = text[start:end], underline[0].strip()
        words = line.strip()
        if len(words) > _LONGEST_HEADING or not any(map(str.isalnum, words)):
            continue
        above_start = text.rfind("\n", 0, max(start - 1, 0)) + 1
        above = text[above_start:start].strip()
        overlined = above == rule and above_start > previous_end
        follows_a_break = not above or above.startswith(".. ") or start - 1 == previous_end
        if overlined or (follows_a_break and not line[0].isspace() and 2 * len(rule) >= len(words)):
            level = levels.setdefault((rule[0], overlined), len(levels) + 1)
            previous_end = underline.end()
            yield Heading(above_start if overlined else start, level, words)


def _definitions(text: str) -> Iterator[Heading]:
    """In a software manual, a description means nothing without the signature above it."""
    for definition in _DEFINITION.finditer(text):
        start = text.rfind("\n", 0, definition.start()) + 1
        indent = text[start : definition.start()]
        if not indent.strip():
            yield Heading(start, _BELOW_ANY_SECTION + len(indent), definition[1][:_LONGEST_HEADING].rstrip())
