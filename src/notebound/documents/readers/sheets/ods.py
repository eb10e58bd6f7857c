"""OpenDocument workbooks, a row at a time. Each cell holds its value, and the text that it shows."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from xml.etree.ElementTree import Element

from notebound.documents.readers import limits
from notebound.documents.readers.archive import Archive
from notebound.documents.readers.office import opendocument
from notebound.documents.readers.office.number_formats import plain
from notebound.documents.readers.office.opendocument_styles import Styles
from notebound.documents.readers.sheets.sheet import Sheet, place
from notebound.documents.text.digits import value_of
from notebound.documents.text.quantities import DIGITS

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
                if (visibility := element.get("visibility", "visible")) != "visible":
                    sheet.hidden.update(range(row, row + repeats))
                    sheet.is_filtered |= visibility == "filter"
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
    return _unrounded(shown, abs(Decimal(plain(float(value)))))


def _unrounded(shown: str, value: Decimal) -> str:
    """ "$20" for 19.99 gives "$19.99", and "1.2 M" for 1,234,000 gives "1.234 M"."""
    if len(figures := list(re.finditer(rf"{DIGITS}(?:\s{DIGITS})*+", shown))) != 1:
        return shown
    digits = figures[0][0].rstrip(".,")
    for power, mark in product((0, 3, 6, 9), ".,"):
        exact, rounded = value.scaleb(-power), value_of(re.sub(r"[\s']", "", digits), mark)
        if rounded is not None and 2 * abs(exact - rounded) <= Decimal(10) ** int(
            rounded.as_tuple().exponent
        ):
            written = f"{exact.normalize():,f}".translate({} if mark == "." else str.maketrans(".,", ",."))
            return shown if exact == rounded else shown.replace(digits, written)
    return shown
