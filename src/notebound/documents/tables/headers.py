"""Headers that a table stacks in its first rows, or gives anew further down."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from notebound.documents.text.document import Row
from notebound.documents.text.periods import find_dates, years_in
from notebound.documents.text.quantities import MONEY_SIGN, is_figure

_DASH = re.compile(rf"(?:[-–—−(\s]|{MONEY_SIGN})*[-–—]")
"""It stands for zero."""


class Context(NamedTuple):
    headers: list[str]
    """One for each cell."""
    section: str
    """The label, alone in its row, under which the row stands."""


def with_headers(rows: Sequence[Row], columns: Sequence[str]) -> Iterator[tuple[Row, Context]]:
    """The rows that are no headers themselves."""
    if not any(map(_has_figures, rows)):
        yield from (
            (row, Context([cell.header for cell in row.cells], "")) for row in rows if not row.is_header
        )
        return
    stack: list[list[str]] = []
    headers, section, at_the_top = list(columns), "", True
    for row in rows:
        texts = [cell.text for cell in row.cells]
        if row.is_header:
            stack = [headers]
        elif _is_a_header(row, at_the_top or row.label in columns[:1]):
            # Further down, a row that names no period, such as "cents", adds to the headers above.
            is_anew = not at_the_top and bool(years_in(" ".join(texts)))
            stack = stack or ([] if is_anew else [headers])
            stack.append(texts)
            headers, section = _stacked(stack), ""
        elif not any(texts[1:]):
            section = row.label
        else:
            stack, at_the_top = [], False
            yield row, Context([*headers, *[""] * len(texts)][: len(texts)], section)


def _has_figures(row: Row) -> bool:
    texts = () if row.is_header else (cell.text for cell in row.cells[1:])
    return any(is_figure(text) or _DASH.fullmatch(text) for text in texts)


def _is_a_header(row: Row, at_the_top: bool) -> bool:
    label, *others = (cell.text for cell in row.cells)
    if _has_figures(row) or not any(others):
        return False
    return not label or (at_the_top and any(years_in(text) or find_dates(text) for text in others))


def _stacked(stack: list[list[str]]) -> list[str]:
    width = max(map(len, stack))
    rows = [[*row, *[""] * (width - len(row))] for row in stack]
    used = [at for at in range(1, width) if any(row[at] for row in rows)]
    fullest = max(sum(bool(row[at]) for at in used) for row in rows)
    for row in rows:
        groups = [row[at] for at in used if row[at]]
        if groups and (len(groups) == 1 or len(groups) <= fullest / 2):
            for at, text in zip(used, _spread([row[at] for at in used], groups), strict=True):
                row[at] = text
    return [" ".join(dict.fromkeys(filter(None, column))) for column in zip(*rows, strict=True)]


def _spread(cells: list[str], groups: list[str]) -> list[str]:
    """A merged cell's text stands in any one of its columns. Equal shares are likeliest, then the first."""
    size = len(cells) // len(groups)
    shares = [cells[at : at + size] for at in range(0, len(cells), size)]
    if len(shares) == len(groups) and all(map(any, shares)):
        return [group for group in groups for _ in range(size)]
    filled: Iterator[str] = accumulate(cells, lambda left, cell: cell or left)
    return list(filled)
