"""Writes into a page's text what a browser draws from its markup: list numbers and form values."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from notebound.documents.readers.html.icons import first_words
from notebound.documents.readers.numerals import numeral

_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*([\w-]+)", re.IGNORECASE)
_SERIES = {"lower-alpha": "a", "upper-alpha": "A", "lower-latin": "a", "upper-latin": "A"}
_SERIES |= {"lower-roman": "i", "upper-roman": "I", "decimal-leading-zero": "01", "decimal": "1"}
_WHOLE_NUMBER = re.compile(r"\s*(-?\d{1,9})")
_TYPED = "input[value]:is(:not([type]), [type=text i], [type=number i], [type=date i], [type=email i])"


def number_lists(page: LexborHTMLParser) -> None:
    for listed in page.css("ol"):
        style = _LIST_STYLE.search(listed.attributes.get("style") or "")
        if not (first := _SERIES.get(style[1].lower()) if style else listed.attributes.get("type") or "1"):
            continue
        items = [item for item in listed.iter() if item.tag == "li"]
        step = -1 if "reversed" in listed.attributes else 1
        number = _number(listed, "start", len(items) if step < 0 else 1)
        for item in items:
            number = _number(item, "value", number)
            if words := first_words(item):
                words.insert_before(f"{numeral(number, first)}. ")
            number += step


def fill_forms(page: LexborHTMLParser) -> None:
    for field in page.css(_TYPED):
        field.insert_before(f" {field.attributes['value'] or ''} ")
    for menu in page.css("select"):
        menu.insert_before(f" {', '.join(option.text() for option in menu.css('option[selected]'))} ")
        menu.decompose(recursive=False)


def _number(node: LexborNode, name: str, otherwise: int) -> int:
    found = _WHOLE_NUMBER.match(node.attributes.get(name) or "")
    return int(found[1]) if found else otherwise
