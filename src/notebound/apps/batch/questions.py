"""Reading questions as people keep them: in a list, a table or JSON, in any format and under any name."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from notebound.apps.batch import question_tables as tables
from notebound.documents.library import Document, Unreadable
from notebound.documents.readers import formats, read_bytes
from notebound.documents.readers.encoding import decode
from notebound.errors import UsageError

_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_MARKER = re.compile(
    r"\s*(?:[-*+•◦▪](?: \[[ xX]\])?|\(?Q?\d{1,3}[.):]|\d+(?:\.\d+)+\.?|\(?[a-z]\)|[a-z]\.)\s+"
)
_HEADED = re.compile(r"\**([^\s:?*]+(?: [^\s:?*]+){0,3})(?::\**|\**:) +[A-Z]")
_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*[{"])')
_WORDS_IN_A_TITLE = 4
_PLAIN = ("plain.prose", "plain.markdown", "plain.code", "plain.delimited", "plain.json")


class Question(Struct, frozen=True):
    id: str
    text: str
    heading: str = ""
    """A few words to stand above its column."""


def read_questions(path: str | Path) -> list[Question]:
    """A question with no id of its own gets its position, from 1."""
    found = _from_file(Path(path).expanduser())
    if not found:
        raise UsageError(f"{path} holds no questions. Write one a line.")
    return [Question(key or str(n), asked, heading) for n, (key, asked, heading) in enumerate(found, 1)]


def read_text(path: Path) -> str:
    try:
        return re.sub(r"\r+\n?", "\n", decode(_read(path)))
    except Unreadable as error:
        raise UsageError(f"{path} is not text. Save it as CSV, JSONL or plain text.") from error


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _from_file(path: Path) -> list[tables.Found]:
    data = _read(path)
    name = "questions.rtf" if data.startswith(b"{\\rtf") else path.name
    try:
        if data and formats.choose(name, data[: formats.HEAD_BYTES]) not in _PLAIN:
            return _from_document(path, read_bytes(data, name))
        text = _FENCE.sub("", re.sub(r"\r+\n?", "\n", decode(data))).replace("\xa0", " ")
    except Unreadable as reason:
        raise UsageError(f"Cannot read {path}: {reason}. Save it as CSV or plain text.") from reason
    suffix = path.suffix.lower()
    if suffix in (".jsonl", ".ndjson", ".json") or _JSON.match(text):
        return [_from_json(path, where, item) for where, item in json_items(path, text)]
    if tables.is_markdown(text):
        return _from_document(path, read_bytes(text.encode(), "questions.md"))
    unmarked = [line[found.end() :] if (found := _MARKER.match(line)) else line for line in text.split("\n")]
    if suffix in (".csv", ".tsv") or tables.is_delimited(unmarked):
        return tables.from_delimited(path, text)
    return _from_lines(text.split("\n"))


def _from_document(path: Path, document: Document) -> list[tables.Found]:
    """Its tables of questions, if it has any, and otherwise its paragraphs."""
    cells = [[[cell.text for cell in row.cells] for row in document.rows(table)] for table in document.tables]
    if found := tables.from_cells(cells):
        return found
    rows = [row for table in cells for row in table]
    if any(sum(map(bool, row)) > 1 for row in rows) and "?" not in _prose(document):
        if any(map(tables.is_header, rows)):
            return []
        raise tables.no_column(path)
    return _from_lines(_prose(document).split("\n"))


def _prose(document: Document) -> str:
    headings = {heading.start for heading in document.headings}
    margins = (part.start for part in document.parts if part.label == "header or footer")
    lines = []
    for line in re.finditer(r".+", document.text[: next(margins, None)]):
        is_title = line.start() in headings and not line[0].endswith(("?", "."))
        if not is_title and not (" | " in line[0] and document.table_at(line.start())):
            lines.append(line[0])
    return "\n".join(lines)


def _from_lines(lines: list[str]) -> list[tables.Found]:
    """In a list, an item may run over several lines, and a line that neither is one nor asks is a title."""
    lines = [line for line in lines if line.strip() and not re.match(r"\s*#+(\s|$)|\s*[-=_*]{3,}\s*$", line)]
    if lines and tables.HEADER.fullmatch(lines[0].strip().lower()):
        del lines[0]
    items = [line for line in lines if _MARKER.match(line)]
    is_list = len(items) > 1 and 3 * len(items) >= len(lines)
    asked: list[str] = []
    for line in lines:
        if marker := _MARKER.match(line):
            asked.append(line[marker.end() :].strip())
        elif is_list and asked and (line[0].isspace() or line[0].islower()):
            asked[-1] += f" {line.strip()}"
        elif not (is_list and _is_title(line, is_first=not asked)):
            asked.append(line.strip())
    headings = [_HEADED.match(question) for question in asked]
    all_headed = all(headings)
    return [
        ("", text, found[1] if found and all_headed else "")
        for text, found in zip(asked, headings, strict=True)
    ]


def _is_title(line: str, *, is_first: bool) -> bool:
    is_short = len(line.split()) <= _WORDS_IN_A_TITLE and not line.rstrip().endswith(".")
    return not re.search("[?？]", line) and (is_first or is_short or line.rstrip().endswith(":"))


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


def _from_json(path: Path, where: str, item: object) -> tables.Found:
    fields = {key.strip().lower(): v for key, v in item.items()} if isinstance(item, dict) else {}
    asked = next((value for key, value in fields.items() if tables.HEADER.fullmatch(key)), item)
    if not isinstance(asked, str) or not asked.strip():
        raise UsageError(f'{path}, {where}, has no question. Write it as {{"question": "…"}}.')
    key = "" if fields.get("id") is None else str(fields["id"])
    heading = next(
        (str(value) for name, value in fields.items() if value and tables.HEADING.fullmatch(name)), ""
    )
    return _storable(key), _storable(asked.strip()), _storable(heading)


def _storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no UTF-8 file can hold."""
    return text.encode(errors="replace").decode()
