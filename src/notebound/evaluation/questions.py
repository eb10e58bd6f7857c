"""Reading questions from text, CSV or JSON, as people save them."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from notebound.errors import UsageError
from notebound.library import Unreadable
from notebound.library.readers.encoding import decode

_HEADER = re.compile(r"(?:questions?|query|queries|prompts?)(?:[ _-]?text)?:?")
_MARKER = re.compile(r"(?:[-*•]|Q?\d{1,3}[.):])\s+")
_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=[^"\n]"?\n', re.IGNORECASE)

Rows = list[tuple[int, list[str]]]
"""The rows that are not blank, each with its line number."""


class Question(Struct, frozen=True):
    id: str
    text: str


def read_questions(path: Path) -> list[Question]:
    """A question with no id of its own gets its position, from 1."""
    text, suffix = read_text(path), path.suffix.lower()
    if suffix in (".jsonl", ".ndjson", ".json"):
        found = [_from_json(path, where, item) for where, item in json_items(path, text)]
    elif suffix in (".csv", ".tsv"):
        found = _from_table(path, text)
    else:
        found = _from_lines(text)
    if not found:
        raise UsageError(f"{path} holds no questions. Write one a line.")
    return [Question(key or str(number), asked) for number, (key, asked) in enumerate(found, 1)]


def read_text(path: Path) -> str:
    try:
        return re.sub(r"\r+\n?", "\n", decode(path.read_bytes()))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except Unreadable as error:
        raise UsageError(f"{path} is not text. Save it as CSV, JSONL or plain text.") from error


def json_items(path: Path, text: str) -> Iterator[tuple[str, Any]]:
    """Each value with its place in words, from a list or from values that follow each other."""
    decoder, space, offset, line, counted = json.JSONDecoder(), re.compile(r"\s*"), 0, 1, 0
    while (gap := space.match(text, offset)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, offset = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{path}, line {line}, is not valid JSON: {error}. Correct it.") from error
        if isinstance(value, list):
            yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line}", value


def _from_json(path: Path, where: str, item: object) -> tuple[str, str]:
    fields = {key.strip().lower(): v for key, v in item.items()} if isinstance(item, dict) else {}
    asked = next((value for key, value in fields.items() if _HEADER.fullmatch(key)), item)
    if not isinstance(asked, str) or not asked.strip():
        raise UsageError(f'{path}, {where}, has no question. Write it as {{"question": "…"}}.')
    key = "" if fields.get("id") is None else str(fields["id"])
    return _storable(key), _storable(asked.strip())


def _storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no UTF-8 file can hold."""
    return text.encode(errors="replace").decode()


def _from_lines(text: str) -> list[tuple[str, str]]:
    lines = [line.strip() for line in text.split("\n") if line.strip() and not re.match(r"\s*#+(\s|$)", line)]
    if lines and _HEADER.fullmatch(lines[0].lower()):
        del lines[0]
    return [("", line[marker.end() :] if (marker := _MARKER.match(line)) else line) for line in lines]


def _from_table(path: Path, text: str) -> list[tuple[str, str]]:
    if hint := _EXCEL_HINT.match(text):
        text = "\n" + text[hint.end() :]
    tables = {separator: rows for separator in _SEPARATORS if (rows := _rows(text, separator)) is not None}
    if not tables:
        raise UsageError(f"{path} has a quotation mark that is not closed or not doubled. Correct it.")
    headed = [(separator, at) for separator, rows in tables.items() if (at := _header(rows)) is not None]
    if headed:
        separator, at = max(headed, key=lambda found: len(tables[found[0]][found[1]][1]))
        return _under_header(path, tables[separator][at:], separator)
    # Without a header only one column is safe to read. A comma that a space follows is prose.
    for separator, rows in tables.items():
        split = [cells for _, cells in rows if sum(map(bool, cells)) > 1 and not cells[1].startswith(" ")]
        if len(split) > len(rows) / 2:
            raise UsageError(
                f'{path} has several columns, parted by {separator!r}, and none is headed "question". '
                "Add a first row that names it."
            )
    separator, rows = next(iter(tables.items()))
    return [("", separator.join(cells).strip(_SEPARATORS + " ")) for _, cells in rows]


def _rows(text: str, separator: str) -> Rows | None:
    """None where the quotation marks make no sense with this separator."""
    spaced = re.sub(rf'(?<={re.escape(separator)}) +(?=")', "", text) if f'"{separator} "' in text else text
    reader = csv.reader(io.StringIO(spaced), delimiter=separator, strict=True)
    try:
        return [(reader.line_num, cells) for cells in reader if "".join(cells).strip(_SEPARATORS + " ")]
    except csv.Error:
        return None


def _header(rows: Rows) -> int | None:
    """The widest of the first rows that name a question column: a title above may read "Questions" too."""
    named = [at for at, (_, cells) in enumerate(rows[:20]) if any(map(_HEADER.fullmatch, _names(cells)))]
    return max(named, key=lambda at: sum(map(bool, _names(rows[at][1]))), default=None)


def _under_header(path: Path, rows: Rows, separator: str) -> list[tuple[str, str]]:
    names = _names(rows[0][1])
    column = next(index for index, name in enumerate(names) if _HEADER.fullmatch(name))
    key = next((index for index, name in enumerate(names) if re.fullmatch("(question[ _])?id", name)), None)
    found = []
    for line, cells in rows[1:]:
        if len(names) == 1:
            cells = [separator.join(cells)]
        elif any(_names(cells[len(names) :])):
            raise UsageError(
                f"{path}, line {line}, has more cells than the header. "
                f"Put a question that holds {separator!r} in double quotes."
            )
        cells = [cell.strip() for cell in cells] + [""] * len(names)
        if cells[column] and _names(cells)[: len(names)] != names:
            found.append(("" if key is None else cells[key], cells[column]))
    return found


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().strip('"').lower() for cell in cells]
