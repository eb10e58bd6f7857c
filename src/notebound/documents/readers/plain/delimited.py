"""CSV and TSV, whichever separator they use."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from notebound.documents.readers import limits
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document

# Ties go to the first: a comma is the likeliest to be part of a cell.
SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?\n', re.IGNORECASE)

csv.field_size_limit(limits.TEXT_BYTES)


def sniff(text: str) -> tuple[str, str]:
    """The separator, and the text without the line in which Excel may name that."""
    if hint := _EXCEL_HINT.match(text):
        return hint[1], text[hint.end() :]
    return max(SEPARATORS, key=lambda candidate: _regularity(text[:200_000], candidate)), text


def read(source: Source) -> Document:
    separator, text = sniff(source.text())
    _check_cells(text, separator)
    builder = Builder()
    try:
        builder.table(_parse(text, separator, strict=True), numbered=True)
    except csv.Error:
        # A quote that never closes would swallow every row after it.
        builder.table(_parse_forgivingly(text, separator), numbered=True)
    return builder.build()


def _check_cells(text: str, separator: str) -> None:
    """Before any is kept. As in a workbook, an empty row does not count."""
    if text.count(separator) + text.count("\n") >= limits.SHEET_CELLS:
        lines = (line[0] for line in re.finditer(r".*\n|.+", text))
        cells = 0
        for row in filter(any, csv.reader(lines, delimiter=separator, skipinitialspace=True)):
            limits.check_count(cells := cells + len(row), limits.SHEET_CELLS, "cells in a sheet")


def _parse(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _parse_forgivingly(text: str, separator: str) -> Iterator[list[str]]:
    """Keeps each well-formed row, even one of several lines, and splits a malformed one by itself."""
    lines = text.split("\n")
    start = 0
    while start < len(lines):
        ahead = (lines[index] + "\n" for index in range(start, min(start + 100, len(lines))))
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            yield next(reader)
            start += reader.line_num
        except csv.Error:
            line = lines[start]
            yield line.split(separator) if line.count('"') % 2 else next(_parse(line, separator))
            start += 1


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows split into the same number of cells. Of a single row, into how many."""
    widths = Counter(len(row) for row in islice(_parse(text, separator), 100) if len(row) > 1)
    return max(widths.values(), default=0), 0 if "\n" in text else max(widths, default=0)
