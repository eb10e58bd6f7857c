"""A table that lists things, one a row, read a column at a time."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from notebound.documents.dating.cells import DATE_HEADER, Days
from notebound.documents.tables.columns import hints_at_total, is_total, key_of
from notebound.documents.tables.numbers import Numbers, read_numbers
from notebound.documents.text.document import Document, Table
from notebound.documents.text.quantities import is_figure
from notebound.documents.text.sentences import Span
from notebound.errors import ToolFailure

_CARRIED = re.compile(r"(?:balance )?(?:brought|carried) (?:forward|over)|(?:opening|closing) balance")
_NO_MEASURE = re.compile(r"(?i)(?:^|[\W_])(?:id|no|nr|number|code|ref|reference|year|zip|phone)\W*$|^#$")
_SAMPLE = 200
_NARROW = 2


class RowList:
    """Rows are counted from 0, without the headers."""

    def __init__(self, document: Document, tables: list[Table]) -> None:
        """Tables after the first go on from it, as on the next page."""
        self.document, self.tables = document, tables
        self.columns = list(tables[0].columns)
        self.is_sheet = bool(tables[0].rows)
        self._lines = [line for table in tables for line in _body(document, table)]
        self._cells: dict[int, list[str]] = {}
        self._days: dict[int, Days] = {}

    def __len__(self) -> int:
        return len(self._lines)

    def span(self, row: int) -> Span:
        start, line, _ = self._lines[row]
        return start, start + len(line)

    def where(self, row: int) -> str:
        return str(self.document.place(self.span(row)[0]))

    def cells(self, column: int) -> list[str]:
        if column not in self._cells:
            edges = slice(2 * column, 2 * column + 2)
            self._cells[column] = [line[slice(*own[edges] or (0, 0))] for _, line, own in self._lines]
        return self._cells[column]

    def column(self, name: str) -> int:
        found = [at for at, header in enumerate(self.columns) if key_of(header) == key_of(name)]
        if len(found) != 1:
            fault = "Two columns are" if found else "No column is"
            raise ToolFailure(f"{fault} called {name!r}. The columns are: {', '.join(self.columns)[:400]}.")
        return found[0]

    def numbers(self, column: int, rows: list[int], decimal: str = "") -> Numbers:
        """Of these rows. The whole column shows which sign is the decimal mark."""
        cells = self.cells(column)
        own = list(dict.fromkeys(cells[row] for row in rows))
        others = [re.sub(r"[^\d.,]", "", cell) for cell in cells[:_SAMPLE] if is_figure(cell)]
        read = read_numbers([*own, *others], decimal or "." * _has_a_point(cells[:_SAMPLE]))
        values = dict(zip(own, read.values, strict=False))
        return Numbers([values[cells[row]] for row in rows], read.remark, read.unit, read.doubt)

    def days(self, column: int) -> Days:
        if column not in self._days:
            self._days[column] = Days(self.cells(column))
        return self._days[column]

    @cached_property
    def dated(self) -> list[int]:
        """The columns of dates, first the one that says when a row happened."""
        found = [at for at in range(len(self.columns)) if _mostly(self._sample(at), _is_a_date)]
        return sorted(found, key=lambda at: not DATE_HEADER.fullmatch(self.columns[at]))

    @cached_property
    def measures(self) -> list[int]:
        """The columns of figures that can be added, as a year or an order's number cannot."""
        others = (at for at, header in enumerate(self.columns) if not _NO_MEASURE.search(header))
        return [at for at in others if at not in self.dated and _mostly(self._sample(at), _is_a_number)]

    @cached_property
    def ragged(self) -> list[int]:
        """The rows with more cells than headers, in which a cell may stand under the wrong one."""
        return [row for row, (_, _, edges) in enumerate(self._lines) if len(edges) > 2 * len(self.columns)]

    @cached_property
    def totals(self) -> dict[int, bool]:
        """The rows that add up others. False for one that may do so, and is counted."""
        labels = [self.cells(at) for at in range(len(self.columns)) if at not in self.measures]
        filled = Counter(sum(bool(cells[row]) for cells in labels) for row in range(min(len(self), _SAMPLE)))
        usual, found, suspects = (
            max(filled, key=lambda n: (filled[n], n), default=0),
            {},
            self._suspects(labels),
        )
        for row in suspects:
            texts = [cells[row] for cells in labels if cells[row]]
            is_named = any(_CARRIED.fullmatch(key_of(text)) for text in texts) or any(
                map(is_total, texts[:1])
            )
            if is_named or len(texts) < usual or usual < _NARROW:
                found[row] = is_named or 0 < len(texts) < usual
        for column in self.measures if suspects else ():
            with suppress(ToolFailure):
                found |= dict.fromkeys(list(self._adding_up(column, suspects, found)), True)
        return found

    def _suspects(self, labels: list[list[str]]) -> set[int]:
        """Those with a word such as "total", and those with no label at all."""
        rows = {row for row, cells in enumerate(zip(*labels, strict=True)) if not any(cells)}
        for cells in labels:
            hints = {cell for cell in set(cells) if hints_at_total(cell) or _CARRIED.fullmatch(key_of(cell))}
            rows.update(row for row, cell in enumerate(cells if hints else ()) if cell in hints)
        return rows

    def _adding_up(self, column: int, suspects: set[int], known: dict[int, bool]) -> Iterator[int]:
        """Those whose figure is the sum of several rows above them, back to an earlier total or the top."""
        running, starts = Decimal(), {Decimal(): 0}
        for row, value in enumerate(self.numbers(column, list(range(len(self)))).values):
            if row in suspects and (known.get(row) or (value and row - starts.get(running - value, row) > 1)):
                starts[running] = starts.get(running, row + 1)
                yield row
            else:
                running += value or 0

    def _sample(self, column: int) -> list[str]:
        return [cell for cell in self.cells(column)[:_SAMPLE] if cell]


def lists_in(document: Document) -> Iterator[RowList]:
    """Each table with headers, together with the parts of it on later pages."""

    def identity(numbered: tuple[int, Table]) -> object:
        at, table = numbered
        return at if table.rows or not document.place(table.start).page else table.columns

    headed = (table for table in document.tables if table.columns and table.cells)
    for _, group in groupby(enumerate(headed), identity):
        run: list[Table] = []
        for _, table in group:
            if run and document.place(table.start).page != (document.place(run[-1].end - 1).page or 0) + 1:
                yield RowList(document, run)
                run = []
            run.append(table)
        yield RowList(document, run)


def _body(document: Document, table: Table) -> Iterator[tuple[int, str, tuple[int, ...]]]:
    """Each line with its start and its cells' edges. A header that is printed again is none."""
    lines, start = document.text[table.start : table.end].split("\n"), table.start
    for at, (line, edges) in enumerate(zip(lines, table.cells, strict=False)):
        if at >= table.header_rows and edges and line != table.headers:
            yield start, line, edges
        start += len(line) + 1


def _has_a_point(cells: list[str]) -> bool:
    """Whether their currency shows the decimal mark: $1,200 is not a dollar and a fifth."""
    is_english = any(cell.lstrip("(-").startswith(("$", "£")) for cell in cells)
    return is_english and not any(re.search(r",\d\d?\b(?!,)", cell) for cell in cells)


def _mostly(cells: list[str], test: Callable[[str], bool]) -> bool:
    return 2 * sum(map(test, cells)) > len(cells)


def _is_a_date(cell: str) -> bool:
    days = Days([cell]) if len(cell) > len("1/1/1") and any(map(str.isdigit, cell)) else None
    return bool(days and (days.of[cell] or days.unclear))


def _is_a_number(cell: str) -> bool:
    try:
        return read_numbers([cell], "").values[0] is not None
    except ToolFailure:  # It can be read in two ways.
        return True
