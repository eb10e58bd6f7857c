"""Puts the words of a scanned table into its cells: by its rules, or else by the gaps between its columns."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from notebound.documents.readers.pdf.scans.pixels import Band, Grey, Span
from notebound.documents.readers.pdf.scans.tesseract import Word
from notebound.documents.readers.symbols import UNKNOWN
from notebound.documents.text.quantities import NO_VALUE, is_figure

Run = list[Word]
"""Words with no more than a space between them."""

_FEWEST_ROWS = 3
_GAP = 1.3
"""Between two cells, in heights of a word."""
_SPECK = 25
_NEAR = 12


def ruled_cells(table: list[Band], words: list[Word], strip: Grey) -> list[list[str]]:
    """`strip` is the table without its rules. A cell with ink and no word reads as an unknown sign."""
    borders = _borders(table)
    rows = []
    for band in table:
        own = [word for word in words if band.top <= word.level < band.bottom]
        ruled = [x for x in borders if any(start - _NEAR <= x <= end + _NEAR for start, end in band.uprights)]
        lines = [_placed(line, borders, ruled) for line in lines_of(own)]
        cells = [" ".join(filter(None, column)) for column in zip(*lines, strict=True)]
        cells = cells or [""] * (len(borders) + 1)
        marks = strip[band.top - table[0].top : band.bottom - table[0].top] < 128
        for at, (left, right) in enumerate(pairwise([band.left, *borders, band.right])):
            is_covered = any(word.left < right and left < word.right for word in own)
            if not (cells[at] or is_covered) and marks[:, left:right].sum() > _SPECK:
                cells[at] = UNKNOWN
        # Some tables rule their columns and not their rows.
        has_rows = any(sum(map(is_figure, column)) > 1 for column in zip(*lines, strict=True))
        rows += lines if has_rows else [cells]
    return rows


def _borders(table: list[Band]) -> list[int]:
    """Those that at least two rows share."""
    groups: list[list[int]] = []
    for x in sorted((start + end) // 2 for band in table for start, end in band.uprights):
        if groups and x - groups[-1][-1] <= _NEAR:
            groups[-1].append(x)
        else:
            groups.append([x])
    return [int(median(group)) for group in groups if len(group) > 1]


def _placed(line: list[Word], borders: list[int], ruled: list[int]) -> list[str]:
    """Words that run across a border where this row has no rule are in a merged cell, and stay together."""
    cells: list[list[str]] = [[] for _ in range(len(borders) + 1)]
    for run in _runs(line):
        for _, together in groupby(run, lambda word: bisect_right(ruled, word.middle)):
            words = list(together)
            # A merged cell stands in its first column. A dark row hides its rules, and has none to go by.
            start = (
                max((x for x in ruled if x < words[0].middle), default=0)
                if len(ruled) > 2
                else words[0].middle
            )
            cells[bisect_right(borders, start)] += (word.text for word in words)
    return [" ".join(cell) for cell in cells]


def unruled_tables(words: list[Word]) -> Iterator[Span]:
    """The top and the bottom of each run of short lines whose words stand apart, many of them figures."""
    lines = [_runs(line) for line in lines_of(words)]
    is_row = [len(line) > 1 and median(map(len, line[1:])) <= 3 for line in lines]
    for at in range(1, len(lines) - 1):  # A label such as "Costs:" may stand between two rows.
        is_row[at] |= is_row[at - 1] and is_row[at + 1] and sum(map(len, lines[at])) <= 6
    for is_table, group in groupby(zip(is_row, lines, strict=True), key=lambda pair: pair[0]):
        rows = [line for _, line in group]
        cells = [_text(run) for row in rows for run in row[1:]]
        if is_table and len(rows) >= _FEWEST_ROWS and 3 * sum(map(is_figure, cells)) >= len(cells):
            every = [word for row in rows for run in row for word in run]
            yield min(word.top for word in every), max(word.bottom for word in every)


def unruled_cells(words: list[Word]) -> list[list[str]]:
    """The rows with figures give the columns, since a header may span several."""
    rows = [_runs(line) for line in lines_of(words)]
    body = [row for row in rows if any(is_figure(_text(run)) for run in row[1:])] or rows
    columns: list[Span] = []
    for left, right in sorted((run[0].left, run[-1].right) for row in body for run in row):
        if columns and left < columns[-1][1]:
            left, right = columns[-1][0], max(right, columns.pop()[1])
        columns.append((left, right))
    borders = [(one[1] + other[0]) / 2 for one, other in pairwise(columns)]
    table = []
    for row in rows:
        cells: list[list[str]] = [[] for _ in columns]
        for run in row:
            middle = run[0].left if len(row) == 1 else (run[0].left + run[-1].right) / 2
            cells[bisect_right(borders, middle)].append(_text(run))
        table.append([" ".join(cell) for cell in cells])
    return table


def odd_cells(rows: list[list[str]]) -> Iterator[str]:
    """A few letters in a column of figures are a misread figure, as is its one "1.500" among commas."""
    for column in zip(*rows[1:], strict=True):
        if 2 * sum(map(is_figure, column)) > len(column):
            odd = (cell for cell in column if not is_figure(cell) and not re.fullmatch(NO_VALUE, cell))
            yield from (cell for cell in odd if len(cell) <= 3 or any(map(str.isdigit, cell)))
            by_mark = ([cell for cell in column if re.search(rf"\d[{mark}]\d{{3}}\b", cell)] for mark in ".,")
            yield from min(by_mark, key=len)


def lines_of(words: list[Word]) -> list[list[Word]]:
    """By where they stand, since tesseract may give a table column by column."""
    lines: list[list[Word]] = []
    height = median(word.height for word in words) if words else 0
    for word in sorted(words, key=lambda word: word.level):
        if lines and word.level - lines[-1][len(lines[-1]) // 2].level < 0.6 * height:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.left) for line in lines]


def _runs(line: list[Word]) -> list[Run]:
    """A currency's sign goes with the next figure, however far off."""
    found: list[Run] = []
    widest = _GAP * max(word.height for word in line)
    for word in line:
        last = found[-1][-1] if found else None
        if last and word.text not in "$€£" and (word.left - last.right < widest or last.text in "$€£"):
            found[-1].append(word)
        else:
            found.append([word])
    return found


def _text(run: Run) -> str:
    return " ".join(word.text for word in run)
