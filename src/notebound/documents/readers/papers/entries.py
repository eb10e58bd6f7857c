"""The entries of a BibTeX file. bibtexparser finds them, but joins no values and misses a lost comma."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

_MARK = re.compile(r'\\.|[{}"]')
_BARE = re.compile(r'%.*|#|(?P<field>[\w-]++)\s*+=|(?P<word>[^\s{"#%]++)|\s++')
_DEPTHS = {"{": 1, "}": -1}
_LONGEST_STRING = 1000
"""A @string can double another, and so on without end."""


class BibEntry(NamedTuple):
    kind: str
    key: str
    fields: list[tuple[str, str]]
    """Each name in lower case, and its value in TeX."""


class Malformed(NamedTuple):
    line: int
    text: str


def entries(text: str) -> Iterator[BibEntry | Malformed]:
    # An entry whose key or one of whose fields is repeated is still whole.
    parsed = parse_string(text, parse_stack=[]).blocks
    blocks = [getattr(block, "ignore_error_block", None) or block for block in parsed]
    strings: dict[str, str] = {}
    for block in blocks:
        if isinstance(block, model.String):
            strings[block.key.lower()] = next(_fields("", block.value, strings))[1][:_LONGEST_STRING]
    for block in blocks:
        if isinstance(block, model.Entry):
            # A comment between two fields is taken for the start of the second one's name.
            named = ((field.key.split("\n")[-1].strip(), str(field.value)) for field in block.fields)
            fields = [each for name, value in named for each in _fields(name, value, strings)]
            yield BibEntry(block.entry_type, block.key, fields)
        elif isinstance(block, model.ParsingFailedBlock):
            yield Malformed((block.start_line or 0) + 1, block.raw or "")


def _fields(name: str, value: str, strings: dict[str, str]) -> Iterator[tuple[str, str]]:
    """The field, and those that follow it with no comma. "#" joins texts and the names of strings."""
    pieces: list[str] = []
    at, is_joined = 0, True
    while at < len(value):
        bare = _BARE.match(value, at)
        end = bare.end() if bare else _end_of_text(value, at)
        if bare and bare["field"] and pieces:
            yield name.lower(), "".join(pieces)
            name, pieces, is_joined = bare["field"], [], True
        elif bare and not bare.lastgroup:
            is_joined = is_joined or bare[0] == "#"
        else:
            piece = strings.get(bare[0].lower(), bare[0]) if bare else value[at + 1 : end - 1]
            pieces.append(piece if is_joined or not value[at - 1].isspace() else f" {piece}")
            is_joined = False
        at = end
    yield name.lower(), "".join(pieces)


def _end_of_text(value: str, start: int) -> int:
    """Just after the brace or quotation mark that closes the one at `start`."""
    depth, closing = 0, "}" if value[start] == "{" else '"'
    for mark in _MARK.finditer(value, start):
        depth += _DEPTHS.get(mark[0], 0)
        if not depth and mark[0] == closing and mark.start() > start:
            return mark.end()
    return len(value) + 1
