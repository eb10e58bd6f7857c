"""Excel's workbooks of XML, a row at a time.

calamine gives no formats, comments or errors and lays out every empty cell, and openpyxl must load a whole
workbook to give its comments and merged cells.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from notebound.documents.readers import limits
from notebound.documents.readers.archive import Archive
from notebound.documents.readers.office import drawing, number_formats
from notebound.documents.readers.scripts import SHIFTS, shifted, struck
from notebound.documents.readers.sheets.sheet import Position, Sheet, place

_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_FIGURES = "0123456789"


class _Style(NamedTuple):
    show: Callable[[float], str] = number_formats.plain
    is_struck: bool = False


_UNSTYLED = _Style()


def sheets(archive: Archive, main: str) -> Iterator[Sheet]:
    workbook = archive.xml(main)
    from_1904 = any(one.get("date1904") in ("1", "true") for one in workbook.iterfind("workbookPr"))
    styles: dict[str, _Style] = {}
    for name in archive.related(main, "styles").values():
        styles = _styles(archive.xml(name), from_1904)
    shared = archive.related(main, "sharedStrings").values()
    strings = [_rich_text(string) for name in shared for string in archive.stream(name, "si")]
    files = archive.related(main, "worksheet")
    for entry in workbook.iterfind("sheets/sheet"):
        if name := files.get(entry.get("r:id", ""), ""):
            sheet = Sheet(entry.get("name", ""))
            _fill(sheet, archive.stream(name, "row", "mergeCell", "filterColumn"), strings, styles)
            sheet.comments += _comments(archive, name)
            for table in archive.related(name, "table").values() if sheet.hidden else ():
                sheet.is_filtered |= archive.xml(table).find(".//filterColumn/*") is not None
            for drawn in archive.related(name, "drawing").values():
                sheet.text_boxes += map(drawing.text, drawing.shown(archive.xml(drawn)).iter("sp"))
            yield sheet


def _styles(styles: Element, from_1904: bool) -> dict[str, _Style]:
    codes = {str(key): code for key, code in number_formats.BUILT_IN.items()}
    codes |= {one.get("numFmtId", ""): one.get("formatCode", "") for one in styles.iterfind("numFmts/numFmt")}
    struck_fonts = {
        str(index) for index, font in enumerate(styles.iterfind("fonts/font")) if _is_struck(font)
    }
    return {
        str(index): _Style(
            number_formats.formatter(codes.get(style.get("numFmtId", ""), ""), from_1904=from_1904),
            style.get("fontId") in struck_fonts,
        )
        for index, style in enumerate(styles.iterfind("cellXfs/xf"))
    }


def _is_struck(font: Element) -> bool:
    return any(line.get("val") not in ("0", "false") for line in font.iterfind("strike"))


def _rich_text(string: Element) -> str:
    text = ""
    for piece in string:
        if piece.tag == "t":
            text += piece.text or ""
        elif piece.tag == "r":
            shift = "".join(SHIFTS.get(one.get("val", ""), "") for one in piece.iterfind("rPr/vertAlign"))
            words = shifted(piece.findtext("t", ""), shift)
            text += struck(words) if any(map(_is_struck, piece.iterfind("rPr"))) else words
    return _ESCAPE.sub(lambda code: chr(max(int(code[1], 16), 32)), text) if "_x" in text else text


def _fill(sheet: Sheet, elements: Iterator[Element], strings: list[str], styles: dict[str, _Style]) -> None:
    row = 0
    for element in elements:
        if element.tag == "mergeCell":
            first, _, last = element.get("ref", "").partition(":")
            sheet.merged.append((_position(first), _position(last or first)[0]))
            continue
        if element.tag == "filterColumn":
            sheet.is_filtered |= len(element) > 0
            continue
        row = int(element.get("r") or row + 1)
        limits.check_count(row, limits.SHEET_ROWS, "rows in a sheet")
        cells: list[str] = []
        column = -1
        for cell in element:
            column = _column(reference.rstrip(_FIGURES)) if (reference := cell.get("r")) else column + 1
            style = styles.get(cell.get("s", "0"), _UNSTYLED)
            if not (text := _value(cell, strings, style)):
                sheet.formulas_without_result += cell.find("f") is not None and cell.get("t") != "str"
            elif column == len(cells) and not style.is_struck:
                cells.append(text)
            else:
                place(cells, column, struck(text) if style.is_struck else text)
        sheet.put(row - 1, cells)
        if cells and element.get("hidden") in ("1", "true"):
            sheet.hidden.add(row - 1)


def _value(cell: Element, strings: list[str], style: _Style) -> str:
    if not (value := cell.findtext("v")):
        return "" if (inline := cell.find("is")) is None else _rich_text(inline)
    match cell.get("t", "n"):
        case "n":
            try:
                return style.show(float(value))
            except (ValueError, OverflowError):
                return value
        case "s":
            return strings[int(value)]
        case "b":
            return "TRUE" if value in ("1", "true") else "FALSE"
        case "d":
            return value.replace("T", " ").removesuffix("Z").removesuffix(" 00:00:00")
    return value


def _comments(archive: Archive, sheet: str) -> list[tuple[Position, str]]:
    """A thread is also stored as an old comment, with a preamble for old versions of Excel."""
    threads = [
        (_position(comment.get("ref", "A1")), comment.findtext("text", ""))
        for name in archive.related(sheet, "threadedComment").values()
        for comment in archive.xml(name).iter("threadedComment")
    ]
    notes = [
        (_position(comment.get("ref", "A1")), "".join(map(_rich_text, comment.iterfind("text"))))
        for name in archive.related(sheet, "comments").values()
        for comment in archive.xml(name).iter("comment")
    ]
    threaded = dict(threads)
    return sorted(threads + [note for note in notes if note[0] not in threaded], key=lambda note: note[0])


def _position(reference: str) -> Position:
    reference = reference.partition(":")[0].replace("$", "")
    letters = reference.rstrip(_FIGURES)
    return int(reference[len(letters) :] or 1) - 1, _column(letters)


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    column = 0
    for letter in letters.strip("$").upper()[:4]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return column - 1
