"""Running heads, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from notebound.documents.text.document import Document
from notebound.documents.text.quantities import stated_unit

_LINES_AT_AN_EDGE = 4
_LONGEST_LINE = 160
_EDGE = 2 * _LONGEST_LINE
_NEARBY_PAGES = 4
"""A head that differs on left and right pages is on three of any five."""
_LINE = re.compile(r"\S(?:.*\S)?")
_NUMBER = re.compile(r"\d{1,6}")
_PAGE_NUMBER = re.compile(r"(?:page\W*)?[-–— ]*(\d{1,4})[-–— ]*(?:(?:of|/) ?\d+)?", re.IGNORECASE)
_COUNTS_SOMETHING_ELSE = re.compile(
    r"(?:article|section|chapter|item|note|step|table|figure|exhibit|schedule) \d|\d+\.\d* ", re.I
)
_NAMES_A_PAGE = re.compile(r"\n *+(P(?:age|AGE) -?\d{1,4}-?(?: of \d+)?) *+(?=\n)")
_PAGE_BREAK = re.compile(r"\f|\n\n\n\n\n+")


def running_lines(document: Document) -> Iterator[tuple[int, int]]:
    """Lines at a page's edge that recur at that of others, unchanged or with a number that counts pages."""
    text = document.text
    yield from (line.span(1) for line in _NAMES_A_PAGE.finditer(text))
    pages = list(pairwise([*_page_starts(document), len(text)]))
    edges = [_edges(text, start, end) for start, end in pages] if len(pages) > 1 else []
    seen: defaultdict[str, list[int]] = defaultdict(list)
    for page, (top, bottom) in enumerate(edges, 1):
        for form in {form for line in top + bottom for form in _forms(line[0], page)}:
            seen[form].append(page)
    recurring = {form for form, on in seen.items() if _recurs(form, on, len(pages))}
    for page, (top, bottom) in enumerate(edges, 1):
        found = set()
        for lines in (top, bottom):
            for line in lines:
                number = _PAGE_NUMBER.fullmatch(line[0])
                runs = (number and int(number[1]) == page) or not recurring.isdisjoint(_forms(line[0], page))
                if not runs or document.table_at(line.start()) or stated_unit(line[0]):
                    break
                found.add(line.span())
        # A page that says only what others say is still a page.
        if len(found) < len({line.span() for line in top + bottom}) or _has_a_middle(top, bottom):
            yield from found


def _page_starts(document: Document) -> list[int]:
    """Text that was printed or converted has a form feed, or a wide gap, where a page ended."""
    if document.parts:
        return [part.start for part in document.parts if part.label.startswith("page ")]
    if "\f" not in document.text and "\n\n\n\n\n" not in document.text:
        return []
    return [0, *(gap.end() for gap in _PAGE_BREAK.finditer(document.text))]


def _edges(text: str, start: int, end: int) -> tuple[list[re.Match[str]], list[re.Match[str]]]:
    """The first and the last whole lines, each from the edge inwards."""
    top_end, bottom_start = text.find("\n", start + _EDGE, end), text.rfind("\n", start, max(end - _EDGE, 0))
    top = list(_LINE.finditer(text, start, end if top_end < 0 else top_end))
    bottom = list(_LINE.finditer(text, max(bottom_start, start), end))
    return top[:_LINES_AT_AN_EDGE], bottom[::-1][:_LINES_AT_AN_EDGE]


def _has_a_middle(top: list[re.Match[str]], bottom: list[re.Match[str]]) -> bool:
    return bool(top and bottom) and bool(top[-1].string[top[-1].end() : bottom[-1].start()].strip())


def _forms(line: str, page: int) -> Iterator[str]:
    """Two pages share a form when their lines are the same, or differ in a number that counts pages."""
    line = " ".join(line.split())
    if len(line) > _LONGEST_LINE:
        return
    yield line
    for number in () if line.endswith(".") or _COUNTS_SOMETHING_ELSE.match(line) else _NUMBER.finditer(line):
        yield f"{line[: number.start()]}\0{int(number[0]) - page}\0{line[number.end() :]}"


def _recurs(form: str, pages: list[int], count: int) -> bool:
    if len(pages) == 2:
        return count == 2 or ("\0" in form and pages[1] - pages[0] <= 2 and (count <= 5 or len(form) < 12))
    close = any(third - first <= _NEARBY_PAGES for first, third in zip(pages, pages[2:], strict=False))
    return close and ("\0" in form or len(pages) >= min(count / 3, 12))
