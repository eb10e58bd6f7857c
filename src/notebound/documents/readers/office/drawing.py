"""The text of DrawingML, in which Office draws slides, text boxes, diagrams and charts."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from notebound.documents.readers import equations, symbols
from notebound.documents.readers.numerals import numeral
from notebound.documents.readers.scripts import LOWERED, RAISED, shifted, struck

_SERIES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_SCHEME = re.compile(r"(.*?)(ParenBoth|ParenR|Plain|Period|$)")


def shown(root: Element) -> Element:
    """Takes out what is hidden, and what is repeated for older programs."""
    for element in list(root.iter()):
        is_shape = element.tag in ("sp", "grpSp", "graphicFrame")
        if element.tag == "Fallback" or (is_shape and element.find("*/cNvPr[@hidden='1']") is not None):
            element.clear()
    return root


def text(element: Element) -> str:
    return "\n".join(paragraphs(element))


def paragraphs(element: Element) -> Iterator[str]:
    counts: dict[int, tuple[dict[str, str], int]] = {}
    for paragraph in element.iter("p"):
        if (words := "".join(map(_run_text, paragraph))).strip():
            yield _number(paragraph, counts) + words


def _number(paragraph: Element, counts: dict[int, tuple[dict[str, str], int]]) -> str:
    """A list goes on past deeper paragraphs only. `counts` has each level's scheme and last number."""
    level = next((int(one.get("lvl", 0)) for one in paragraph.iterfind("pPr")), 0)
    scheme, count = counts.get(level, ({}, 0))
    for ended in [one for one in counts if one >= level]:
        del counts[ended]
    if (own := paragraph.find("pPr/buAutoNum")) is None:
        font = "".join(one.get("typeface", "") for one in paragraph.iterfind("pPr/buFont"))
        return "".join(
            f"{sign} "
            for one in paragraph.iterfind("pPr/buChar")
            if (sign := symbols.tick(one.get("char", ""), font))
        )
    count = count + 1 if own.attrib == scheme else int(own.get("startAt", 1))
    counts[level] = own.attrib, count
    ((series, punctuation), *_) = _SCHEME.findall(own.get("type", ""))
    return _PUNCTUATION.get(punctuation, "{}.").format(numeral(count, _SERIES.get(series, "1"))) + " "


def _run_text(run: Element) -> str:
    if run.tag == "br":
        return "\n"
    if run.tag != "r" and (found := run.findall(".//oMath")):
        return " ".join(map(equations.from_office, found))
    words = run.findtext(".//t", "")
    if (font := run.find("rPr/sym")) is not None:
        words = symbols.private_as_shown(words, font.get("typeface", ""))
    if (font := run.find("rPr/latin")) is not None:
        words = symbols.as_shown(words, font.get("typeface", ""))
    properties = next((one.attrib for one in run.iterfind("rPr")), {})
    words = shifted(words, {"0": "", "-": LOWERED}.get(properties.get("baseline", "0")[:1], RAISED))
    return words if properties.get("strike", "noStrike") == "noStrike" else struck(words)
