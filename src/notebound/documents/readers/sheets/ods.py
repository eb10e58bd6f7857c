"""OpenDocument workbooks, a row at a time. Each cell holds its value, and the text that it shows."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from notebound.documents.readers import limits
from notebound.documents.readers.archive import Archive
from notebound.documents.readers.office import opendocument
from notebound.documents.readers.office.number_formats import plain
from notebound.documents.readers.office.opendocument_styles import Styles
from notebound.documents.readers.sheets.sheet import Sheet, place

_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M([\d.]+)S")
_ONLY_A_NUMBER = re.compile(r"(?!0\d)[-−(]?[\d.,'’\s]*+(?:E[-+]?\d+)?\)?|#+")


def sheets(archive: Archive) -> Iterator[Sheet]:
    styles = Styles(opendocument.shared_styles(archive))
    sheet, row = Sheet(""), 0
    for element in archive.stream(
        "content.xml", "automatic-styles", "table-row", "table", "shapes", plain_attributes=True
    ):
        if element.tag == "automatic-styles":
            styles.define(element)
        elif element.tag == "shapes":
            sheet.text_boxes += map(opendocument.text, element)
        elif element.tag == "table":
            sheet.name = element.get("name", "")
            yield sheet
            sheet, row = Sheet(""), 0
        else:
            cells = _cells(element, row, sheet, styles)
            repeats = int(element.get("number-rows-repeated", 1))
            if cells:
                limits.check_count(row + repeats, limits.SHEET_ROWS, "rows in a sheet")
                for number in range(row, row + repeats):
                    sheet.put(number, list(cells))
            row += repeats


def _cells(element: Element, row: int, sheet: Sheet, styles: Styles) -> list[str]:
    cells: list[str] = []
    columns = range(0)
    for cell in element:
        columns = range(columns.stop, columns.stop + int(cell.get("number-columns-repeated", 1)))
        if (height := int(cell.get("number-rows-spanned", 1))) > 1:
            sheet.merged.append(((row, columns.start), row + height - 1))
        for child in cell:
            if child.tag == "annotation":
                sheet.comments.append(
                    ((row, columns.start), " ".join(map(opendocument.text, child.iter("p"))))
                )
            elif child.tag != "p":
                sheet.text_boxes.append(opendocument.text(child))
        if text := styles.shown_in_cell(cell, _value(cell, styles)):
            for column in columns:
                place(cells, column, text)
    return cells


def _value(cell: Element, styles: Styles) -> str:
    shown = " ".join(opendocument.text(styles.apply(paragraph)) for paragraph in cell.findall("p"))
    if date := cell.get("date-value"):
        return date.replace("T", " ").removesuffix(" 00:00:00")
    if duration := _DURATION.fullmatch(cell.get("time-value", "")):
        return "{}{}:{}:{}".format(*duration.groups())
    if not (value := cell.get("value")):
        return shown or cell.get("string-value") or cell.get("boolean-value", "").upper()
    if cell.get("value-type") == "percentage":
        return f"{plain(float(value) * 100)}%"
    if _ONLY_A_NUMBER.fullmatch(shown):
        return f"{plain(float(value))} {cell.get('currency', '')}"
    return shown
