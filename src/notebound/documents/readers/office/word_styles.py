"""The styles of a Word document that change what its text means."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from notebound.documents.readers.office.word_numbering import value

_HEADING = re.compile(r"heading ([1-9])|title", re.IGNORECASE)
_CONTENTS = re.compile(r"toc [1-9]|table of figures", re.IGNORECASE)


class Style(NamedTuple):
    heading_level: int = 0
    list_id: str = ""
    depth: int = 0
    shift: str = ""
    font: str = ""
    hidden: bool = False
    struck: bool = False
    in_contents: bool = False
    """Whether it is a line of a table of contents."""


class Styles:
    """By id. Ids are translated with Word's interface, while built-in names stay English."""

    def __init__(self, definitions: Element) -> None:
        defined = {one.get("styleId", ""): one for one in definitions.iter("style")}
        self._chains: dict[str, list[Element]] = {}
        self._paragraphs: dict[str, Style] = {}
        for key in defined:
            chain: list[Element] = []
            base = defined.get(key)
            while base is not None and base not in chain and len(chain) < 20:
                chain.insert(0, base)
                base = defined.get(value(base, "basedOn"))
            self._chains[key] = chain

    def of_paragraph(self, paragraph: Element) -> Style:
        key = value(paragraph, "pPr/pStyle")
        if key not in self._paragraphs:
            style = Style()
            for definition in self._chains.get(key, []):
                style = _with_run(_with_paragraph(style, definition), definition)
                if named := _HEADING.fullmatch(name := value(definition, "name")):
                    style = style._replace(heading_level=int(named[1] or 1))
                style = style._replace(in_contents=bool(_CONTENTS.fullmatch(name)))
            self._paragraphs[key] = style
        return _with_paragraph(self._paragraphs[key], paragraph)

    def of_run(self, run: Element, paragraph: Style) -> Style:
        style = paragraph
        for definition in [*self._chains.get(value(run, "rPr/rStyle"), []), run]:
            style = _with_run(style, definition)
        return style


def is_on(switch: Element) -> bool:
    return switch.get("val") not in ("0", "false", "off")


def _with_paragraph(style: Style, element: Element) -> Style:
    if (properties := element.find("pPr")) is None:
        return style
    # Outline levels count from 0, and 9 is body text.
    outline, depth = value(properties, "outlineLvl"), value(properties, "numPr/ilvl")
    return style._replace(
        heading_level=(int(outline) + 1) % 10 if outline else style.heading_level,
        list_id=value(properties, "numPr/numId") or style.list_id,
        depth=int(depth) if depth else style.depth,
    )


def _with_run(style: Style, element: Element) -> Style:
    lines = []
    for setting in () if (properties := element.find("rPr")) is None else properties:
        match setting.tag:
            case "vertAlign":
                style = style._replace(shift=setting.get("val", ""))
            case "rFonts":
                style = style._replace(font=setting.get("ascii", style.font))
            case "vanish":
                style = style._replace(hidden=is_on(setting))
            case "strike" | "dstrike":
                lines.append(is_on(setting))
    return style._replace(struck=any(lines)) if lines else style
