"""The bare values of an .xlsb workbook, or of an .xls one that xlrd cannot read, through calamine."""

import io
from collections.abc import Iterator

from python_calamine import CalamineWorkbook

from notebound.documents.readers.office.number_formats import plain
from notebound.documents.readers.sheets.sheet import Sheet

NOT_READ = "comments and number formats, such as % and currencies, are not read; save it as .xlsx"


def sheets(data: bytes) -> Iterator[Sheet]:
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        for name in workbook.sheet_names:
            sheet = Sheet(name)
            for row, values in enumerate(workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)):
                sheet.put(row, list(map(_text, values)))
            yield sheet


def _text(value: object) -> str:
    match value:
        case str():
            return value
        case bool():
            return str(value).upper()
        case float():
            return plain(value)
    return str(value).removesuffix(" 00:00:00")
