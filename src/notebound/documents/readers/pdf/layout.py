"""Restores the words and paragraphs that a PDF breaks into lines."""

import re
from itertools import chain

LINE_END_HYPHEN = "\ufffe"

_BROKEN_WORD = re.compile(LINE_END_HYPHEN + r"\n?(\w*)")
_LAST_WORD = re.compile(r"\w*$")
_FIGURES = "0123456789%)—–"
_PUNCTUATION = ".,;:!?()[]\"'“”‘’"


def mend_hyphens(pages: list[str]) -> list[str]:
    """Gives "adipiscing" but "long-term": the rest of the document shows which of the two a break was."""
    if not any(LINE_END_HYPHEN in page for page in pages):
        return pages
    tokens = set(chain.from_iterable(map(str.split, pages)))
    words = {token.strip(_PUNCTUATION).lower() for token in tokens}

    def mend(match: re.Match[str]) -> str:
        before = match.string[max(match.start() - 30, 0) : match.start()]
        left, right = _LAST_WORD.findall(before)[0].lower(), match[1]
        compound = (
            not (left.isalpha() and right.isalpha())
            or right.istitle()
            or f"{left}-{right.lower()}" in words
            or (min(len(left), len(right)) > 2 and {left, right.lower()} <= words)
        )
        return f"-{right}" if compound and left + right.lower() not in words else right

    return [_BROKEN_WORD.sub(mend, page) for page in pages]


def with_paragraphs(page: str) -> str:
    """Puts a blank line after each line that stops short of its neighbours, and after each row of figures."""
    lines = [line for line in map(str.strip, page.split("\n")) if line]
    widths = [len(line) for line in lines]
    for index, following in enumerate(lines[1:]):
        if following[0].islower():
            continue
        next_word = following.find(" ") + 1
        stops_short = widths[index] + next_word < 0.7 * _full_width(widths, index)
        if stops_short or ends_in_figures(lines[index]):
            lines[index] += "\n"
    return "\n".join(lines)


def _full_width(widths: list[int], index: int) -> int:
    """The second longest line nearby, since a mended hyphen makes one line of two."""
    return sorted(widths[max(index - 3, 0) : index + 4])[-2]


def ends_in_figures(line: str) -> bool:
    if line[-1] not in _FIGURES:
        return False
    last_words = line.rsplit(None, 2)[-2:]
    return all(word[-1] in _FIGURES or word in "$€£" for word in last_words)
