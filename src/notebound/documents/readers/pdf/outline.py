"""A PDF's title, and its bookmarks as headings."""

import re
from collections import defaultdict
from contextlib import suppress

import pypdfium2 as pdfium

from notebound.documents.readers.builder import one_line
from notebound.documents.readers.structure.marks import letters
from notebound.documents.text.document import Heading

_PLACEHOLDER = re.compile(
    r"^\W*(untitled|anonymous|microsoft \w+ -|powerpoint)|\.\w{3,4}$|^\S*$|^[\W\d]*$|\d\.\.\d", re.IGNORECASE
)
_LINE = re.compile(r"\S.*")
_NUMBER = re.compile(r"^(?:\w*[\d.][\w.]*|\w) ")
_MOST_LINES = 3
_OPENING = 60


def title(pdf: pdfium.PdfDocument) -> str:
    """Empty where the program that made the PDF filled in a file name or a stock phrase."""
    with suppress(UnicodeDecodeError):
        stated: str = pdf.get_metadata_value("Title")
        return "" if _PLACEHOLDER.search(stated) else stated
    return ""


def metadata(pdf: pdfium.PdfDocument) -> dict[str, str]:
    """The fields in which publishers state a paper's authors and its DOI."""
    stated = {}
    for key in ("Author", "Subject", "doi"):
        with suppress(UnicodeDecodeError):
            stated[key] = one_line(pdf.get_metadata_value(key))
    return {key: value for key, value in stated.items() if value}


def bookmarks(pdf: pdfium.PdfDocument) -> dict[int, list[Heading]]:
    """By page number. Each starts at the top of its page, until `locate` finds it."""
    found = defaultdict(list)
    for bookmark in pdf.get_toc():
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        with suppress(UnicodeDecodeError):
            if index is not None and (words := one_line(bookmark.get_title().replace("\0", ""))):
                found[index + 1].append(Heading(0, bookmark.level + 1, words))
    return found


def locate(headings: list[Heading], page: str) -> tuple[Heading, ...]:
    """Keeps those that are printed on the page: a bookmark such as "Cover" heads nothing."""
    waiting = {letters(heading.text): heading for heading in headings}
    lines = list(_LINE.finditer(page)) if waiting else []
    longest = {max(re.split(r"\W", heading.text[:30].casefold()), key=len)[:4] for heading in headings}
    located = []
    for index, line in enumerate(lines):
        words = ""
        if not any(word in line[0][:_OPENING].casefold() for word in longest):
            continue
        for following in lines[index : index + _MOST_LINES] if not line[0][0].islower() else ():
            words += following[0]
            printed = letters(words), letters(_NUMBER.sub("", words))
            if heading := waiting.pop(printed[0], None) or waiting.pop(printed[1], None):
                located.append(Heading(line.start(), heading.level, heading.text))
                break
    return tuple(located)
