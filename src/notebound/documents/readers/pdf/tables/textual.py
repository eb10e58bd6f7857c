"""The two kinds of table that can be told from text alone, which is all that OCR gives."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from notebound.documents.readers.pdf.layout import ends_in_figures
from notebound.documents.readers.pdf.tables.blocks import caption_and_unit
from notebound.documents.text.document import Table
from notebound.documents.text.quantities import DIGITS, MONEY_SIGN, YEARLIKE

_PERIOD = re.compile(rf"\b(?:(?:Q[1-4]|H[12]|FY) ?(?:(?:{YEARLIKE}|\d\d)\b)?|[1-4]Q\d\d|{YEARLIKE}\b)")
_PERIODS = re.compile(rf"(?:{_PERIOD.pattern} ?){{2,}}$")
_PERIODS_END_LINE = re.compile(
    rf"\n(?:(?<=\b{YEARLIKE} {YEARLIKE}\n)|(?<=Q\d Q\d\n)|(?<=[QH]\d {YEARLIKE}\n)|(?<=(?:FY|\dQ)\d\d\n))"
)
_FIGURE = re.compile(rf"(?<!\S)(?:{MONEY_SIGN} ?)?(?:[(−-]?{MONEY_SIGN}?{DIGITS}(?: ?[%)])*|[—–])(?!\S)")
_ENDS_THE_TABLE = re.compile(
    r"(?i)[.\d]\)?%?$|\b(?:quarters?|q[1-4]|months|ended|table|first second|in (?:thou|[mb]illi))"
    r"|\b[a-z]{3} [a-z]{3} [a-z]{3}$"
)
"""A sentence, a row of another width, or what may be the title or the headers of another table."""
_LONGEST_LABEL = 110
_ID_STARTS_LINE = re.compile(r"\n([A-Z]{1,6}[-_]?)(\d[\w.-]{0,20}+)(?=\s+[^a-z\s])")
_FEWEST_ROWS = 3
_MOST_LINES_A_ROW = 10
_MOST_HEADER_WORDS = 12


def find_tables(page: str) -> tuple[str, tuple[Table, ...]]:
    """The page, with any row of several lines joined into one, and its tables."""
    tables = tuple(_under_periods(page))
    return (page, tables) if tables else _with_id_rows(page)


def _under_periods(page: str) -> Iterator[Table]:
    """A line that ends in years or quarters heads the rows below it that have a figure for each."""
    starts = [page.rfind("\n", 0, periods.start()) + 1 for periods in _PERIODS_END_LINE.finditer(page)]
    free = 0
    for start, limit in pairwise([*starts, len(page)]):
        headers, *lines = page[start:limit].split("\n")
        if not (found := _PERIODS.search(headers[-_LONGEST_LABEL * 2 :])):
            continue
        columns = (headers[: -len(found[0])].strip(), *_PERIOD.findall(found[0]))
        cells: list[tuple[int, ...]] = [()]
        end, position, rows = start, start + len(headers), 1
        for line in lines:
            position += len(line) + 1
            cells.append(edges := _cells(line, len(columns) - 1))
            if edges:
                end, rows = position, len(cells)
            elif line and (len(line) > _LONGEST_LABEL or _ENDS_THE_TABLE.search(line)):
                break
        if end > start:
            caption, unit = caption_and_unit(page[free:start].split("\n"), headers)
            yield Table(start, end, headers, (), tuple(cells[:rows]), columns, 1, caption, unit)
            free = end


def _cells(line: str, count: int) -> tuple[int, ...]:
    """The edges of a label and of so many figures, or none if the line ends in more or in fewer."""
    figures: list[tuple[int, int]] = []
    for figure in reversed(list(_FIGURE.finditer(line))):
        if line[figure.end() : figures[0][0] if figures else None].strip():
            break
        figures.insert(0, figure.span())
    if len(figures) == count + 1 and _PERIOD.fullmatch(line, *figures[0]):
        del figures[0]
    if len(figures) != count:
        return ()
    return (0, len(line[: figures[0][0]].rstrip()), *(edge for figure in figures for edge in figure))


def _with_id_rows(page: str) -> tuple[str, tuple[Table, ...]]:
    """Lines that start with rising ids of one series, such as REQ-12, each start a row."""
    ids = list(_ID_STARTS_LINE.finditer(f"\n{page}"))
    series = Counter(found[1] for found in ids)
    ids = [found for found in ids if series[found[1]] >= _FEWEST_ROWS]
    numbers = [(found[1], [*map(int, re.findall(r"\d+", found[2]))]) for found in ids]
    if not ids or any(a[0] == b[0] and a >= b for a, b in pairwise(numbers)):
        return page, ()
    starts = [found.start() for found in ids]
    last_row = page[starts[-1] :].partition("\n\n")[0]
    end = starts[-1] + len(last_row)
    rows = [page[start:stop] for start, stop in pairwise([*starts, end])]
    if not all(map(_is_one_row, rows)):
        return page, ()
    above = page[: starts[0]].rstrip().rpartition("\n")[2]
    is_header = (
        2 <= len(above.split()) <= _MOST_HEADER_WORDS and above[0].isupper() and above[-1] not in ".:,;"
    )
    body = "\n".join(" ".join(row.split()) for row in rows)
    table = Table(starts[0], starts[0] + len(body), above if is_header else "")
    return page[: starts[0]] + body + page[end:], (table,)


def _is_one_row(text: str) -> bool:
    """Two lines that end in figures are two rows, one of them without an id."""
    lines = [line for line in text.split("\n") if line]
    return len(lines) <= _MOST_LINES_A_ROW and sum(map(ends_in_figures, lines)) < 2
