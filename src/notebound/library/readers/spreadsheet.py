"""Excel and OpenDocument workbooks, through calamine."""

import datetime
import io
import re

from python_calamine import CalamineWorkbook, PasswordError

from notebound.library.document import Document, Unreadable
from notebound.library.readers import formats, limits
from notebound.library.readers.archive import Archive
from notebound.library.readers.builder import Builder
from notebound.library.readers.source import Source

_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^<>]*+(?<!/)>\s*+<(?!/)')
_FORMULA_WITHOUT_RESULT = re.compile(
    rb'<c (?![^<>]*t="str")[^<>]*+><f[^<>]*+>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>'
)


def read(source: Source) -> Document:
    builder = Builder()
    if source.data.startswith(formats.ZIP) or formats.ENCRYPTED_OFFICE in source.data:
        _inspect(builder, Archive(source.data))
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    except PasswordError as error:
        raise Unreadable(formats.LOCKED) from error
    with workbook:
        for name in workbook.sheet_names:
            builder.part(f"sheet {name}")
            rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            builder.table(([_show(cell) for cell in row] for row in rows), numbered=True)
    return builder.build()


def _inspect(builder: Builder, archive: Archive) -> None:
    """Looks for what calamine would pass over in silence, or would run out of memory on."""
    unworked = 0
    for name in archive.names:
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            sheet = archive.read(name)
            _check_extent(sheet)
            unworked += len(_FORMULA_WITHOUT_RESULT.findall(sheet)) if b"</f>" in sheet else 0
    if unworked:
        builder.warn(
            f"formulas with no stored result are read as empty ({unworked}); open the file and save it again"
        )


def _check_extent(sheet: bytes) -> None:
    """calamine lays out every cell up to the farthest filled one. The stated extent may be larger."""
    for cells in (_DIMENSION.finditer(sheet, 0, 4096), _FILLED_CELL.finditer(sheet)):
        column, height = b"", 0
        for cell in cells:
            column, height = max(column, cell[1].rjust(3, b"@")), max(height, int(cell[2]))
        width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(column)))
        if 0 < width * height <= limits.SHEET_CELLS:
            return
    if height:
        raise Unreadable(
            f"too large: a sheet spans over {limits.SHEET_CELLS:,} cells; delete stray cells or split it"
        )


def _show(value: object) -> str:
    match value:
        case str():
            return value
        case bool():
            return str(value).upper()
        case float():
            # Spreadsheets show 15 digits, which hides binary noise such as 0.30000000000000004.
            return f"{value:.0f}" if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
        case datetime.datetime() if value.time() == datetime.time():
            return str(value.date())
    return str(value)
