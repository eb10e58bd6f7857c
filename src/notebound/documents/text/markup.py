"""The stretches of Markdown and reStructuredText that are not prose: examples, and what no reader sees."""

import re
from collections.abc import Iterator
from typing import Literal

from notebound.documents.text.sentences import Span, split_sentences

Unit = tuple[Span, Literal["prose", "code"]]

_NOT_PROSE = re.compile(
    r"""(?P<hidden>
        <!--(?s:(?!<!--).)*?-->
      | ^\[[^\]\n]+\]:[ ]\S+$
      | ^(?P<margin>[ ]*)\.\.[ ](?:index|toctree|testsetup|testcleanup)::.*(?:\n(?P=margin)[ ]+\S.*)*
    )
    | ^[ \t]*(?P<fenced>```.*\n(?s:.*?)(?:```|\Z))
    | (?:^[ ]*\.\.[ ](?:code-block|code|sourcecode|doctest|testcode|parsed-literal)::.*(?:\n[ \t]+:.*)*
        | ^(?![ \t]*\.\.[ ])(?P<introduction>.*::)
      )\n\s*\n(?P<indented>(?P<indent>[ \t]+)\S.*(?:\n+(?P=indent).*)*)
    | ^[ \t]*(?P<session>>>>[ ].*(?:\n.*\S.*)*)
    """,
    re.MULTILINE | re.VERBOSE,
)
_SIGNS = ("::", "```", "<!--", ">>> ", "]: ")
_LONGEST_CODE = 300


def split_units(text: str) -> list[Unit]:
    """Sentences, and examples in pieces of whole lines."""
    units: list[Unit] = []
    position = 0
    for block in _NOT_PROSE.finditer(text) if any(sign in text for sign in _SIGNS) else ():
        prose_end = max(block.start(), block.end("introduction"))
        units += [(span, "prose") for span in split_sentences(text, position, prose_end)]
        start, end = max(map(block.span, ("fenced", "indented", "session")))
        units += [(span, "code") for span in _pieces(text, start, end)]
        position = block.end()
    return units + [(span, "prose") for span in split_sentences(text, position)]


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while piece := text[start:end].strip():
        start = text.index(piece[0], start)
        if len(piece) > _LONGEST_CODE:
            cuts = (piece.rfind(gap, 0, _LONGEST_CODE) for gap in ("\n\n", "\n", " "))
            piece = piece[: next((cut for cut in cuts if cut > 0), _LONGEST_CODE)].rstrip()
        yield start, start + len(piece)
        start += len(piece)
