"""The numbers that Word puts before clauses and list items. People cite them, and the text lacks them."""

import re
from xml.etree.ElementTree import Element

from notebound.documents.readers.numerals import numeral
from notebound.documents.readers.symbols import tick

_SERIES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}


class Numbering:
    """Call `advance` for each numbered paragraph, in order."""

    def __init__(self, definitions: Element) -> None:
        self._definitions = definitions
        self._lists = {entry.get("numId"): entry for entry in definitions.iterfind("num")}
        schemes = definitions.findall("abstractNum")
        # A scheme may only name a list style, whose levels another scheme holds.
        styles = {style: scheme for scheme in schemes if (style := value(scheme, "styleLink"))}
        self._schemes = {
            scheme.get("abstractNumId"): styles.get(value(scheme, "numStyleLink"), scheme)
            for scheme in schemes
        }
        self._counts: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()
        self._text_boxes: Numbering | None = None

    def of_text_boxes(self) -> "Numbering":
        """Word counts their lists apart from those of the body."""
        self._text_boxes = self._text_boxes or Numbering(self._definitions)
        return self._text_boxes

    def advance(self, list_id: str, depth: int) -> str:
        entry = self._lists.get(list_id)
        if entry is None or (scheme := self._schemes.get(value(entry, "abstractNumId"))) is None:
            return ""
        levels = {int(level.get("ilvl", 0)): level for level in [*scheme.iter("lvl"), *entry.iter("lvl")]}
        if depth not in levels:
            return ""
        # Lists that share a scheme go on from each other, unless one says where it starts.
        counts = {
            level: count
            for level, count in self._counts.get(scheme, {}).items()
            if not _restarts(levels.get(level), level, depth)
        }
        restart = value(entry, f"lvlOverride[@ilvl='{depth}']/startOverride")
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else _start(levels[depth])
        self._begun.add((list_id, depth))
        self._counts[scheme] = counts

        def spell(field: re.Match[str]) -> str:
            index = int(field[1]) - 1
            level = levels.get(index, levels[depth])
            style = "decimal" if levels[depth].find("isLgl") is not None else value(level, ".//numFmt")
            count = counts.setdefault(index, _start(level))
            return "" if style in ("bullet", "none") else numeral(count, _SERIES.get(style, "1"))

        text = value(levels[depth], "lvlText")
        if value(levels[depth], "numFmt") != "bullet":
            return re.sub(r"%(\d)", spell, text)
        return tick(text, next((fonts.get("ascii", "") for fonts in levels[depth].iter("rFonts")), ""))


def value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "")


def _restarts(definition: Element | None, level: int, depth: int) -> bool:
    """Whether `level` starts again after a paragraph at `depth`. "lvlRestart" counts from 1; 0 is never."""
    after = "" if definition is None else value(definition, "lvlRestart")
    return depth < min(level, int(after or level))


def _start(level: Element) -> int:
    return int(value(level, "start") or 0)
