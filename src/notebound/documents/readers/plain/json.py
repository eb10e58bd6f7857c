"""JSON and JSON Lines, with escapes such as \\u00e9 spelt out so that words can be found and quoted."""

import contextlib
import json
import re
from itertools import accumulate

import msgspec

from notebound.documents.readers import limits
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document

_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])++')
_NOT_STRUCTURE = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^"\[\]{},]++)++')
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1, ",": 0}
_UNPRINTABLE = re.compile("[\x00-\x1f\x85\u2028\u2029\ud800-\udfff]")


def read(source: Source) -> Document:
    text = source.text()
    # A file of several lines keeps them, so that a line number leads to the right place in it.
    if "\n" not in text.strip():
        _check_nesting(text)
        with contextlib.suppress(msgspec.DecodeError):
            text = msgspec.json.format(text, indent=2) + "\n"
    spelt = _ESCAPES.sub(lambda escapes: _UNPRINTABLE.sub(" ", json.loads(f'"{escapes[0]}"')), text)
    return Document(spelt, warnings=_broken_bibliography(text))


def _broken_bibliography(text: str) -> tuple[str, ...]:
    """Other JSON loses nothing by being read as typed."""
    try:
        if '"date-parts"' in text:
            msgspec.json.decode(text, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError) as error:
        return (f"not used as a bibliography, since it is not one valid JSON value ({error})",)
    return ()


def _check_nesting(text: str) -> None:
    """Each bracket and comma starts a line, which is indented by its depth."""
    marks = _NOT_STRUCTURE.sub("", text)
    limits.check_depth(max(accumulate(map(_STEPS.__getitem__, marks)), default=0))
    indents = 2 * sum(accumulate(map(_STEPS.__getitem__, marks)))
    limits.check_size(indents, limits.TEXT_BYTES, "its text, once it is indented,")
