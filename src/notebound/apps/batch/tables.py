"""Writes rows as a workbook, as JSONL, or as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from notebound.apps.batch.rows import Row, as_grid
from notebound.apps.batch.workbook import as_workbook, cell_text
from notebound.apps.report.files import check_replaceable, write_unless_edited
from notebound.apps.report.links import Locate, relative_to
from notebound.documents.library.roots import Roots
from notebound.errors import UsageError
from notebound.evidence.text import written_quote

_COLUMNS = "id question file seed status answer sources unverified steps tokens cost session sure value"
_SIGNS = "=+\\-@＝＋－＠"


class Table:
    """`documents` are the folders, for links. `wide` gives a CSV file one line for each document."""

    def __init__(self, path: Path, documents: Sequence[str] = (), *, wide: bool = False) -> None:
        if path.suffix.lower() not in (".xlsx", ".csv", ".jsonl"):
            raise UsageError(
                f"Cannot tell which format {path.name} should be. End it with .xlsx, .csv or .jsonl."
            )
        self.path = path
        self._links = relative_to(path.parent, Roots(documents).path)
        self._wide = wide

    def check(self, rows: Sequence[Row]) -> None:
        """Refuses now a file that `write` would refuse."""
        if self.path.exists():
            check_replaceable(self.path, self.encoded(rows, self._links))

    def write(self, rows: Sequence[Row]) -> None:
        """The whole file is replaced, so that no kill can leave half a row or one row twice."""
        write_unless_edited(self.path, self.encoded(rows, self._links))

    def encoded(self, rows: Sequence[Row], locate: Locate) -> bytes:
        match self.path.suffix.lower():
            case ".xlsx":
                return as_workbook(rows, locate)
            case ".csv":
                return _as_csv(_by_document(rows) if self._wide else _by_answer(rows))
        return msgspec.json.Encoder().encode_lines(rows)


def _by_answer(rows: Sequence[Row]) -> Iterator[Sequence[object]]:
    yield _COLUMNS.split()
    for row in rows:
        sources = [f"[{c.id}] {c.source}, {c.where}: {written_quote(c)}" for c in row.sources]
        doubts = [f"{item.text}: {item.reason}" for item in row.unverified]
        answer = re.sub(r"(?m)^- ", "• ", row.answer)
        tokens = row.usage.input_tokens + row.usage.output_tokens
        cost = None if row.usage.cost is None else f"{row.usage.cost:.6f}"
        asked = [row.id, row.question, row.file, row.seed]
        answered = [row.status, answer, "\n".join(sources), "\n".join(doubts)]
        yield [
            *asked,
            *answered,
            row.usage.steps,
            tokens,
            cost,
            row.session,
            str(row.sure).lower(),
            row.value,
        ]


def _by_document(rows: Sequence[Row]) -> Iterator[Sequence[object]]:
    columns, documents = as_grid(rows)
    parts = ("", " (outcome)", " (quote)", " (place)")
    yield [
        "Document",
        *(f"{column.heading or column.question}{part}" for column in columns for part in parts),
    ]
    for cells in documents:
        yield [cells[0].file, *(text for cell in cells for text in _four_cells(cell))]


def _four_cells(row: Row) -> list[str]:
    quoted = [" ".join(row.quotes[0].quote.split()), row.quotes[0].where] if row.quotes else ["", ""]
    return [row.brief, row.outcome, *quoted]


def _as_csv(lines: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, line) for line in lines)
    # Excel reads a file with no byte order mark in the system's legacy encoding.
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> str:
    text = "" if value is None else cell_text(str(value))
    # A spreadsheet that expects semicolons or tabs starts new cells inside ours, at those and at line ends.
    text = re.sub(rf'(?<=[;\t\r\n])(?="*[{_SIGNS}])', " ", text)
    return f"'{text}" if re.match(rf"\s*[{_SIGNS}]", text) else text
