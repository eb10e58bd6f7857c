"""Finds the questions in a table, whether its cells are parted by commas or were read from a workbook."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from notebound.documents.readers.plain.delimited import SEPARATORS, sniff
from notebound.errors import UsageError

Found = tuple[str, str, str]
"""An id, a question and a heading. Only the question is never empty."""

HEADER = re.compile(r"(?:questions?|query|queries|prompts?)(?:[ _-]?text)?:?")
HEADING = re.compile(r"(?:short |column )?(?:heading|header|label|title|name|topic|column|field|clause)")
_ID = re.compile(r"(?:question[ _])?id")
_RULE = re.compile(r"^[ |:]*---[ :-]*\|[ |:-]*$|^ *\|[ :]*-[ |:-]*$", re.MULTILINE)
_LONGEST_HEADING = 40
_TITLE_LINES = 20
_RECORD = re.compile(r'^(?:"((?:[^"]|"")*)"[\t;,| ]*|(.*))$', re.MULTILINE)
_BETWEEN_CELLS = re.compile(r"[\t|]|[;,](?! )(?!(?<=\d,)\d{3}\b)|^\d+[;,] |\?[;,]")
"""In prose a space follows a comma, unless it parts thousands."""


def no_column(path: Path) -> UsageError:
    return UsageError(
        f'{path} seems to have several columns, and none is headed "question". Add a first row that names it.'
    )


def is_header(cells: list[str]) -> bool:
    return any(map(HEADER.fullmatch, _names(cells)))


def is_markdown(text: str) -> bool:
    return bool(_RULE.search(text))


def is_delimited(lines: list[str]) -> bool:
    """Whether a text that is not called a table is one: it has a row of headers, or cells in every line."""
    filled = [line.strip() for line in lines if line.strip()]
    has_tabs = sum("\t" in line for line in filled) > len(filled) / 2
    return _header(lines)[0] > 1 or has_tabs or (len(filled) > 1 and all(map(_BETWEEN_CELLS.search, filled)))


def from_delimited(path: Path, text: str) -> list[Found]:
    separator, text = sniff(text)
    lines = text.split("\n")
    width, above, under_header = _header(lines)
    if width == 1:
        return _one_column(path, "\n".join(lines[above + 1 :]), headed=True)
    if width:
        return _under_header(_within_header(path, _rows(path, lines, above, under_header), under_header))
    filled = [line for line in lines if line.strip()]
    if sum(bool(_BETWEEN_CELLS.search(line)) for line in filled) > len(filled) / 2:
        rows = [cells for _, cells in _rows(path, lines, 0, separator) if any(cells)]
        is_regular = separator == "\t" or len({len(cells) for cells in rows}) == 1
        if is_regular and (found := _by_question_marks(rows)):
            return found
    return _one_column(path, text)


def from_cells(tables: list[list[list[str]]]) -> list[Found]:
    """From the tables with a column headed "question". Failing that, from those with a column that asks."""
    found: list[Found] = []
    for rows in tables:
        named = [(sum(map(bool, row)), -at) for at, row in enumerate(rows[:_TITLE_LINES]) if is_header(row)]
        found += _under_header(rows[-max(named)[1] :]) if named else []
    return found or [each for rows in tables for each in _by_question_marks(rows)]


def _header(lines: list[str]) -> tuple[int, int, str]:
    """The width, line and separator of the widest row that names the column. A title may name it too."""
    headers = [
        (sum(map(bool, names)), len(names), -at, separator)
        for at, line in enumerate(lines[:_TITLE_LINES])
        for separator, _ in [sniff(line)]
        if any(map(HEADER.fullmatch, names := _names(line.split(separator)))) and "?" not in line[-2:]
    ]
    _, width, above, separator = max(headers, default=(0, 0, 0, ""))
    return width, -above, separator


def _one_column(path: Path, text: str, *, headed: bool = False) -> list[Found]:
    """A line is a whole question, commas and all, unless it is quoted as a cell."""
    records = [(quoted, bare.strip(SEPARATORS + " ")) for quoted, bare in _RECORD.findall(text)]
    asked = [quoted.replace('""', '"').strip() or bare for quoted, bare in records if quoted.strip() or bare]
    if not headed and sum(bool(_BETWEEN_CELLS.search(bare)) for _, bare in records) > len(asked) / 2:
        raise no_column(path)
    return [("", question, "") for question in asked]


def _rows(path: Path, lines: list[str], first: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line number."""
    text = io.StringIO("\n".join(line.rstrip(" ") for line in lines[first:]))
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    line = first + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = first + reader.line_num + 1
    except csv.Error as error:
        raise UsageError(
            f"{path}, line {line}, has a quotation mark that is not closed or not doubled. Correct it."
        ) from error


def _within_header(path: Path, rows: Iterator[tuple[int, list[str]]], separator: str) -> Iterator[list[str]]:
    header = next(rows)[1]
    if not is_header(header):
        raise no_column(path)
    yield header
    width = max(index for index, name in enumerate(header) if name) + 1
    for line, cells in rows:
        if any(cells[width:]):
            raise UsageError(
                f"{path}, line {line}, has a cell under no heading. "
                f"Put a question that holds {separator!r} in double quotes, or name the column."
            )
        yield cells


def _under_header(table: Iterable[list[str]]) -> list[Found]:
    header, *rows = table
    names = _names(header)
    key, asked, heading = (
        next((index for index, name in enumerate(names) if pattern.fullmatch(name)), -1)
        for pattern in (_ID, HEADER, HEADING)
    )
    padded = ([*row, *[""] * len(names)] for row in rows)  # A column that is not there, -1, is then empty.
    return [
        (row[key], row[asked], row[heading]) for row in padded if row[asked].lower() not in ("", names[asked])
    ]


def _by_question_marks(rows: list[list[str]]) -> list[Found]:
    """With no header, the questions are the column in which most cells ask. A short one is their headings."""
    width = max(map(len, rows), default=0)
    columns = [[row[index] if index < len(row) else "" for row in rows] for index in range(width)]
    asking = [sum(cell.endswith(("?", "？")) for cell in column) for column in columns]
    if not any(asking):
        return []
    questions = columns.pop(asking.index(max(asking)))
    first = next(index for index, cell in enumerate(questions) if cell.endswith(("?", "？", ".")))
    kept = [index for index, cell in enumerate(questions) if cell and index >= first]
    if 2 * max(asking) < len(kept):
        return []
    short = (
        column
        for column in columns
        if all(len(column[i]) <= _LONGEST_HEADING and re.search(r"[^\W\d]{2}", column[i]) for i in kept)
        and len({column[index] for index in kept}) == len(kept)
    )
    headings = next(short, [""] * len(rows))
    return [("", questions[index], headings[index]) for index in kept]


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().strip('"*').strip().lower() for cell in cells]
