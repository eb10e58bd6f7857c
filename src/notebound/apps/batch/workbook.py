"""Rows as a workbook that can be sent as it is: the answers on one sheet, and every quote on another."""

import io
import re
import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

from notebound.apps.batch.rows import Row, as_grid
from notebound.apps.report.links import Locate, link_to

_LONGEST_CELL = 32_000
"""Excel takes 32,767 UTF-16 units."""
_MOST_LINKS, _LONGEST_LINK, _TALLEST_ROW = 65_000, 2_000, 409
_CONTROLS = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
"""They would drive the terminal of whoever prints the file."""
_QUOTE_IN_A_CELL, _ANSWER_IN_A_CELL = 260, 600
_LINE_HEIGHT = 13.5
_CELL = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#D0D4DA"}
_STYLES: dict[str, dict[str, object]] = {
    "": {},
    "header": {"bg_color": "#E3E9F2"},
    "link": {"font_color": "#1D5BB8", "underline": 1},
    "not sure": {"bg_color": "#FDF1CF"},
    "failed": {"bg_color": "#FDE9E5"},
    "bold": {"bold": True},
    "faint": {"font_color": "#5D6570"},
}


class _Cell(NamedTuple):
    lines: list[tuple[str, str]]
    """Each with its style."""
    style: str = ""
    link: str = ""


def cell_text(text: str) -> str:
    units = _CONTROLS.sub("", text).encode("utf-16-le", "replace")
    is_cut = len(units) > 2 * _LONGEST_CELL
    return (
        units[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore") + " [cut: the session has the rest]" * is_cut
    )


def as_workbook(rows: Sequence[Row], locate: Locate) -> bytes:
    import xlsxwriter

    def document(source: str, page: int | None = None) -> _Cell:
        link = link_to(source, page, locate)
        return _Cell([(source, "")], "link" if link else "", link)

    if any(row.file for row in rows):
        columns, documents = as_grid(rows)
        answers = [[_header("Document"), *(_header(each.heading, each.question) for each in columns)]]
        answers += [[document(cells[0].file or ""), *map(_answer, cells)] for cells in documents]
    else:
        answers = [
            [_header("Question"), _header("Answer")],
            *([_plain(r.question), _answer(r)] for r in rows),
        ]
    quotes = [[_header(name) for name in ("Document", "Question", "Outcome", "Answer", "Quote", "Place")]]
    for row in rows:
        for number, cited in enumerate(row.quotes):
            # The built-in researcher's answer rests on its first quote. The others may only be related.
            outcome = row.outcome if not number else "further quote"
            headers = f" (columns: {cited.headers})" if cited.headers else ""
            texts = [row.heading or row.question, outcome, "" if number else row.brief]
            texts += [" ".join(cited.quote.split()) + headers, cited.where]
            quotes.append([document(cited.source, cited.page), *(_plain(text, outcome) for text in texts)])
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        _Sheet(book, "Answers").fill(answers, widest=44 if len(answers[0]) > 2 else 80)
        _Sheet(book, "Quotes").fill(quotes, widest=80)
    return file.getvalue()


def _header(*texts: str) -> _Cell:
    first, *rest = filter(None, texts)
    return _Cell([(first, "bold"), *((text, "faint") for text in rest)], "header")


def _plain(text: str, outcome: str = "") -> _Cell:
    return _Cell([(text, "")], outcome if outcome == "not sure" else "")


def _answer(row: Row) -> _Cell:
    """An unsure cell says so in words too, for those who print it or cannot tell the colour."""
    if row.status in ("not_asked", "not_found"):
        return _Cell([(row.outcome.capitalize(), "faint")])
    if row.status != "answered":
        return _Cell([(row.outcome.capitalize(), "bold"), (row.answer.partition("\n")[0], "")], "failed")
    brief = _clipped(row.brief, _ANSWER_IN_A_CELL)
    lines = [(brief, "bold")] if row.sure else [(f"Not sure: {brief or 'the closest passage'}", "bold")]
    lines += [(f"Unverified: {_clipped(item.reason, _QUOTE_IN_A_CELL)}", "") for item in row.unverified[:1]]
    for cited in row.quotes[:1]:
        where = cited.where if row.file else f"{cited.source}, {cited.where}"
        lines += [(f"“{_clipped(cited.quote, _QUOTE_IN_A_CELL, row.value)}”", ""), (where, "faint")]
    return _Cell(lines, "" if row.sure else "not sure")


def _clipped(text: str, length: int, around: str | None = None) -> str:
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    end = text.find(around) + len(around) if around and around in text else 0
    start = text.find(" ", end - 2 * length // 3, end) + 1 if end > length - 20 else 0
    rest = text[start:]
    return "… " * bool(start) + (rest if len(rest) <= length else f"{rest[:length].rsplit(' ', 1)[0]} …")


class _Sheet:
    """It writes strings only as strings, so no text becomes a formula."""

    def __init__(self, book: Any, name: str) -> None:
        self._sheet = book.add_worksheet(name)
        self._book = book
        self._formats: dict[tuple[str, ...], object] = {}
        self._links = 0

    def fill(self, rows: list[list[_Cell]], widest: int) -> None:
        sheet = self._sheet
        longest = [
            max(len(text) for cell in column for text, _ in cell.lines) for column in zip(*rows, strict=True)
        ]
        widths = [
            min(max(length + 3, 12), widest if index and length > 150 else 36)
            for index, length in enumerate(longest)
        ]
        for index, width in enumerate(widths):
            sheet.set_column(index, index, width)
        for number, row in enumerate(rows):
            lines = max(
                sum(len(textwrap.wrap(text[:3000], width - 2)) for text, _ in cell.lines)
                for cell, width in zip(row, widths, strict=True)
            )
            sheet.set_row(number, min(_LINE_HEIGHT * max(lines, 1) + 6, _TALLEST_ROW))
            for index, cell in enumerate(row):
                self._write(number, index, cell)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(rows) - 1, len(widths) - 1)
        sheet.set_landscape()
        sheet.repeat_rows(0)
        sheet.repeat_columns(0)
        sheet.fit_to_pages(-(-sum(widths) // 260), 0)

    def _write(self, row: int, column: int, cell: _Cell) -> None:
        lines = [(clean, style) for text, style in cell.lines if (clean := cell_text(text))] or [("", "")]
        if cell.link and self._links < _MOST_LINKS and len(cell.link) < _LONGEST_LINK:
            self._links += 1
            is_relative = "://" not in cell.link
            self._sheet.write_url(row, column, f"external:{cell.link}" if is_relative else cell.link)
        if len(lines) == 1:
            self._sheet.write_string(row, column, lines[0][0], self._format(cell.style, lines[0][1]))
            return
        texts = [f"{text}\n" for text, _ in lines[:-1]] + [lines[-1][0]]
        runs = [
            each
            for text, (_, style) in zip(texts, lines, strict=True)
            for each in (self._format(style), text)
        ]
        self._sheet.write_rich_string(row, column, *runs, self._format(cell.style))

    def _format(self, *styles: str) -> object:
        if styles not in self._formats:
            settings = {key: value for style in styles for key, value in _STYLES[style].items()}
            self._formats[styles] = self._book.add_format({**_CELL, "font_size": 10, **settings})
        return self._formats[styles]
