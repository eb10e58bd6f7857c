"""A document's outline, and the section that a number or a name means."""

import re

from msgspec import Struct

from notebound.documents.text.document import Document

_NUMBERED = re.compile(
    r"(?:(?P<word>[^\W\d]{3,10}\.?|§+) ?)??"
    r"(?P<number>(?:\d+[a-z]?|(?<![^\W\d])(?:[ivxlc]+|[a-z]))(?:[.-]\d+)*(?: ?\(\w{1,5}\))*)"
    r"(?:[\s.:)–—-]+(?P<title>.*))?"
)
_ANY_SECTION = ("section", "sec", "clause", "paragraph", "§", "§§")
"""Words that people put before a number, whatever the document calls it."""


class Section(Struct, frozen=True):
    """`start` to `end` holds its heading, its text and its sub-clauses."""

    name: str
    level: int
    start: int
    end: int


def outline(document: Document, *, clauses: bool = True) -> list[Section]:
    """In the document's order. `clauses` adds those that have a number and no title, such as "7.2(b)"."""
    marks = sorted([*document.headings, *(document.clauses if clauses else ())], key=lambda mark: mark.start)
    ends = [len(document.text)] * len(marks)
    opened: list[int] = []
    for index, mark in enumerate(marks):
        while opened and marks[opened[-1]].level >= mark.level:
            ends[opened.pop()] = mark.start
        opened.append(index)
    return [Section(mark.text, mark.level, mark.start, end) for mark, end in zip(marks, ends, strict=True)]


def find_sections(document: Document, wanted: str) -> list[Section]:
    """Those that fit "7.2", "Article IV" or "Leave" best. One that lies inside another is not repeated."""
    wanted = _plain(wanted)
    fits = [(_fit(_plain(section.name), wanted), section) for section in outline(document)] if wanted else []
    best = max((fit for fit, _ in fits), default=0)
    found: list[Section] = []
    for fit, section in fits:
        if fit and fit == best and not (found and section.start < found[-1].end):
            found.append(section)
    return found


def _fit(name: str, wanted: str) -> int:
    """Higher is better, and 0 is no fit."""
    if name == wanted:
        return 4
    word, number, title = _parts(name)
    wanted_word, wanted_number, wanted_title = _parts(wanted)
    if number and number == wanted_number and title.startswith(wanted_title):
        if word == wanted_word:
            return 4
        if not (word and wanted_word):
            return 3
    if title == wanted:
        return 4
    is_only_a_number = wanted_number and not wanted_title
    return int(not is_only_a_number and bool(re.search(rf"(?<!\w){re.escape(wanted)}(?!\w)", name)))


def _parts(name: str) -> tuple[str, str, str]:
    """("article", "iv", "rent") for "article iv. rent"."""
    if not (found := _NUMBERED.fullmatch(name)):
        return "", "", name
    word = (found["word"] or "").rstrip(".")
    return "" if word in _ANY_SECTION else word, found["number"].replace(" ", ""), found["title"] or ""


def _plain(name: str) -> str:
    return " ".join(name.casefold().replace("’", "'").split()).strip(" .:\"'“”*`")
