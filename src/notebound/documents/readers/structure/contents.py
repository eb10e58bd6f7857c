"""Tables of contents: lists whose entries come again further on."""

import re
from collections.abc import Iterator

from notebound.documents.readers.structure.marks import Spans, letters
from notebound.documents.text.document import Document

_OPENING = 30_000
_FEWEST_ENTRIES = 3
_MOST_LINES_BETWEEN = 4
_LONGEST_LINE = 200
_ENTRIES_TRIED = 12
_TITLE = re.compile(
    r"\n[ \t#*]*+(?i:(?:table of )?contents|index|inhalt(?:sverzeichnis)?|sommaire|índice)[ \t*:]*+(?=\n)"
)
_LEADER = re.compile(r"(?:\.(?<![.…]\.)(?<![.…] \.) ?\. ?\. ?\.|…(?<!……)…)[. …]*+(?:\d{1,4}|[ivx]{1,5})\b")
_DOTS = re.compile(r"\. ?\. ?\. ?\.")
"""Much quicker to rule out than a whole leader."""
_PAGE = re.compile(r"(?<=[^\d\s$€£]|(?<=\d{3})\d)[\s|]+(?:[A-Z]-)?\d{1,3}(?:\s?[-–]\s?\d{1,3})?$")
_NUMBERING = re.compile(r"^[\W_]*(?:(?:[^\W\d]+ )?(?:\d[\d.]*[A-Z]?|[IVX]+|[A-Z])\b[.):]?[\s|]+)?\W*")
_NUMBERED_ENTRY = re.compile(r"\n *+(?i:item|article|section|chapter) [1I]\b.{3,80}[a-zA-Z] +\d{1,3}(?=\n)")
_LINE = re.compile(r"\S.*")


def listings(document: Document, running: Spans) -> Iterator[tuple[int, int]]:
    """One starts with its title or with an entry. A price list has dots that lead to numbers too."""
    text, end = document.text, 0
    titled = {title.start(): title.end() for title in _TITLE.finditer("\n" + text[:_OPENING])}
    dotted = set(_dotted_lines(text[:_OPENING]))
    dotted.update(line.start() + 1 for line in _NUMBERED_ENTRY.finditer(text, 0, _OPENING))
    if not (titled or dotted):
        return
    folded = text.lower()
    headings = {letters(heading.text) for heading in document.headings}
    for start in sorted({*titled, *dotted}):
        if start < end:
            continue
        entries, end = _entries(text, titled.get(start, start), running, headings)
        # An entry's first words are enough: further on it may wrap, or differ a little.
        tried = [" ".join(entry.lower().split()[:3]) for entry in entries[:_ENTRIES_TRIED]]
        if (
            len(tried) >= _FEWEST_ENTRIES
            and sum(folded.find(words, end) >= 0 for words in tried) > len(tried) / 2
        ):
            yield start, end


def _dotted_lines(text: str) -> Iterator[int]:
    if "…" in text or _DOTS.search(text):
        yield from (text.rfind("\n", 0, dots.start()) + 1 for dots in _LEADER.finditer(text))


def _entries(text: str, start: int, running: Spans, headings: set[str]) -> tuple[list[str], int]:
    """The words of each entry, and where the last one ends."""
    entries: list[str] = []
    seen: set[str] = set()
    end, between = start, 0
    for found in _LINE.finditer(text, start):
        line = found[0].rstrip()
        if found.start() in running:
            continue
        *led, rest = _LEADER.split(line)
        if not led and (len(line) > _LONGEST_LINE or between > _MOST_LINES_BETWEEN or line[0] == "#"):
            break
        if not led and (page := _PAGE.search(line)):
            led, rest = [line[: page.start()]], ""
        elif not led and letters(_NUMBERING.sub("", line)) in seen:
            break
        elif not led and letters(line) in headings:
            led, rest = [line], ""
        words = [entry for part in led if (entry := _NUMBERING.sub("", part).strip(" .|*"))]
        if words:
            entries += words
            seen.update(map(letters, words))
            end, between = found.start() + len(line) - len(rest), 0
        elif line.endswith(".") and line.count(" ") > _MOST_LINES_BETWEEN:
            break
        else:
            between += 1
    return entries, end
