"""Headings that have no number and no markup: lines that stand out, with text below them."""

import re
from collections.abc import Iterator, Mapping

from notebound.documents.readers.structure.marks import Look, Mark, Spans, is_title_case
from notebound.documents.text.document import Document

USUAL = re.compile(
    r"abstract|introduction|background|(?:materials and )?methods|results(?: and discussion)?|discussion"
    r"|conclusions?|references|bibliography|acknowledge?ments?|recitals?|signatures?",
    re.IGNORECASE,
)
_SHORT_LINE = re.compile(r"\n[ \t]*+([^\W\d_a-z][^\n]{2,70}+)(?=\n)")
_NEXT_LINE = re.compile(r"\s*+(.*)")
_NOT_A_HEADING = re.compile(
    r"(?:Table|Fig(?:ure|\.)?|TABLE|FIGURE|Exhibit|EXHIBIT) ?\d|Dear |By\b"
    r"|.*(?:[,;]$|: \S| \| |@|__|/s/|\d[ %)]+[$(]*\d)"
    r"|.*\b(?:Inc|INC|LLC|Ltd|LTD)\b"
)
_PROSE_LINE = 40
_MOST_LINES = 3
_LONGEST = 200
_OPENING = 1000


def unnumbered(
    document: Document, looks: Mapping[int, Look], skipped: Spans, numbered: list[Mark]
) -> list[Mark]:
    text = document.text
    taken = {mark.start for mark in numbered} | {heading.start for heading in document.headings}
    found = dict(_set_apart(text, looks, taken))
    if len(document.headings) < 2 and len(found) < _MOST_LINES:
        found = dict(_typed_apart(text)) | found
    # The title of "ARTICLE I" may be on the line below it.
    titles = Spans((mark.start, _end_of_title(text, mark)) for mark in numbered if mark.title)
    marks: list[Mark] = []
    for start in sorted(found, reverse=True):
        end, look = found[start]
        words = " ".join(text[start:end].split())
        if start in skipped or start in titles or start in taken or not _may_head(words):
            continue
        if _heads_something(document, end, taken, skipped):
            marks.append(Mark(start, words.rstrip(":"), look))
            taken.add(start)
    marks = list(_in_the_body(document, marks[::-1], numbered))
    return marks if len(marks) + len(numbered) > 1 or looks else []


def _in_the_body(document: Document, marks: list[Mark], numbered: list[Mark]) -> Iterator[Mark]:
    """Names stand out too: on a cover, below a paper's title, and in its references."""
    second_page = next((part.start for part in document.parts if part.page and part.page > 1), _OPENING)
    opening = [
        second_page,
        *(m.start for m in numbered[:1]),
        *(m.start for m in marks if USUAL.fullmatch(m.title)),
    ]
    start = min(opening) if document.authors else 0
    references = None
    for mark in marks:
        if mark.start >= start and not (references and mark.look.size < references.look.size):
            yield mark
        if mark.title.lower() == "references":
            references = mark


def _set_apart(
    text: str, looks: Mapping[int, Look], taken: set[int]
) -> Iterator[tuple[int, tuple[int, Look]]]:
    """Runs of lines in a font of their own. A longer run is a paragraph with emphasis."""
    end = 0
    for start in sorted(looks):
        if start < end:
            continue
        look, lines, end = looks[start], 1, _line_end(text, start)
        while (below := _next_line(text, end)).start(1) not in taken and looks.get(below.start(1)) == look:
            if not _wraps(text[text.rfind("\n", 0, end) + 1 : end], below[1], look):
                break
            lines, end = lines + 1, below.end()
        if lines <= _MOST_LINES and (look.size > 1 or not _is_inside_a_sentence(text, start)):
            yield start, (end, look)


def _wraps(line: str, below: str, look: Look) -> bool:
    return below[0].islower() or len(line) * look.size > _PROSE_LINE or line.endswith((" and", " of", ","))


def _typed_apart(text: str) -> Iterator[tuple[int, tuple[int, Look]]]:
    """Short lines in capitals, or with a capital to each word and a blank line above."""
    padded = f"\n\n{text}"
    for line in _SHORT_LINE.finditer(padded):
        words, start = line[1].rstrip(), line.start(1) - 2
        if words.endswith(".") or "   " in words or _is_inside_a_sentence(text, start):
            continue
        is_parted = padded[line.start() - 1] == "\n" and words.count(" ") < 7 and not words.endswith(":")
        if (
            (words.isupper() and len(words) > 3)
            or USUAL.fullmatch(words)
            or (is_parted and is_title_case(words))
        ):
            yield start, (start + len(words), Look())


def _may_head(words: str) -> bool:
    is_sentence = words.endswith(".") and not is_title_case(words)
    has_words = sum(map(str.isalpha, words)) > max(2, len(words) / 2)
    starts_well = words[0].isalnum() and not words[0].islower()
    return (
        has_words
        and starts_well
        and len(words) < _LONGEST
        and not is_sentence
        and not _NOT_A_HEADING.match(words)
    )


def _heads_something(document: Document, end: int, headings: set[int], skipped: Spans) -> bool:
    """Prose, a table or another heading follows, perhaps after a short line such as a date or a unit."""
    for is_next in (True, False):
        below = _next_line(document.text, end)
        while below[1] and below.start(1) in skipped and not document.table_at(below.start(1)):
            below = _next_line(document.text, below.end())
        line, end = " ".join(below[1][:_LONGEST].split()), below.end()
        if is_next and line[:1].islower() and line.partition(" ")[0].isalpha():
            return False
        if document.table_at(below.start(1)) or (is_next and below.start(1) in headings):
            return True
        is_prose = len(line) >= _PROSE_LINE or (line.endswith((".", "。")) and line.count(" ") > 2)
        if line.startswith(("By:", "/s/", "Name:")):
            return False
        if is_prose and (is_next or line[0].isupper()) and sum(map(str.isdigit, line)) < len(line) / 4:
            return True
    return False


def _is_inside_a_sentence(text: str, start: int) -> bool:
    above = text[max(start - 2 * _PROSE_LINE, 0) : start].rstrip(" \t").removesuffix("\n").rpartition("\n")[2]
    return len(above) > 1.5 * _PROSE_LINE and (above[-1].isalpha() or above[-1] == ",")


def _end_of_title(text: str, mark: Mark) -> int:
    first_word = text.find(mark.title.partition(" ")[0], mark.start + len(mark.printed))
    return _line_end(text, max(first_word, mark.start))


def _next_line(text: str, offset: int) -> re.Match[str]:
    found = _NEXT_LINE.match(text, offset)
    assert found
    return found


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end
