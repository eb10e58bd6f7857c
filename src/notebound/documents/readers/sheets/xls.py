"""The workbooks of Excel 97 and before, through xlrd."""

import io
import struct
from collections.abc import Iterator
from typing import Any

import xlrd

from notebound.documents.readers import formats
from notebound.documents.readers.office import number_formats
from notebound.documents.readers.scripts import struck
from notebound.documents.readers.sheets.sheet import Sheet
from notebound.errors import Unreadable

_BEGIN, _END, _OBJECT, _TEXT, _MORE = 0x809, 0x0A, 0x5D, 0x1B6, 0x3C
"""The kinds of record."""


def sheets(data: bytes) -> Iterator[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable(formats.LOCKED) from error
        raise
    for index in range(book.nsheets):
        stored = book.sheet_by_index(index)
        sheet = Sheet(stored.name)
        for row in range(stored.nrows):
            sheet.put(row, [_text(book, cell) for cell in stored.row(row)])
        sheet.merged += [((top, left), end - 1) for top, end, left, _ in stored.merged_cells]
        sheet.comments += [(position, note.text) for position, note in sorted(stored.cell_note_map.items())]
        sheet.hidden.update(row for row, about in stored.rowinfo_map.items() if about.hidden)
        sheet.text_boxes += _text_boxes(book.mem, book._sh_abs_posn[index]) if book.biff_version >= 80 else ()
        yield sheet
        book.unload_sheet(index)


def _text_boxes(stream: bytes, position: int) -> Iterator[str]:
    """xlrd passes over them. The words follow a shape's record in pieces, each with its own encoding."""
    depth, is_comment, lacking, text = 0, False, 0, ""
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        data, position = stream[position + 4 : position + 4 + size], position + 4 + size
        if (depth := depth + (kind == _BEGIN) - (kind == _END)) <= 0:
            return
        if kind == _OBJECT:
            is_comment = data[4:5] == b"\x19"
        elif kind == _TEXT and not is_comment:
            lacking, text = int.from_bytes(data[10:12], "little"), ""
        elif kind == _MORE and len(text) < lacking:
            text += data[1:].decode("utf-16-le" if data[:1] == b"\1" else "latin-1", "replace")
            yield from [text] * (len(text) >= lacking)


def _text(book: Any, cell: Any) -> str:
    if cell.value == "":
        return ""
    style = book.xf_list[cell.xf_index]
    match cell.ctype:
        case xlrd.XL_CELL_NUMBER | xlrd.XL_CELL_DATE:
            code = getattr(book.format_map.get(style.format_key), "format_str", None)
            code = code or number_formats.BUILT_IN.get(style.format_key, "")
            text = number_formats.formatter(code, from_1904=bool(book.datemode))(float(cell.value))
        case xlrd.XL_CELL_BOOLEAN:
            text = "TRUE" if cell.value else "FALSE"
        case xlrd.XL_CELL_ERROR:
            text = xlrd.error_text_from_code.get(cell.value, "#N/A")
        case _:
            text = str(cell.value)
    is_struck = any(font.struck_out for font in book.font_list[style.font_index : style.font_index + 1])
    return struck(text) if is_struck else text
