"""The numbers before the list items and headings of an OpenDocument file, which its text lacks."""

import re
from xml.etree.ElementTree import Element

from notebound.documents.readers.numerals import numeral
from notebound.documents.readers.symbols import tick

_Levels = dict[int, Element]
_Counts = dict[int, int]


def number_lists(content: Element, shared: Element) -> None:
    """Writes each number into the text. `shared` is the part that holds the styles that have names."""
    _Lists(content, shared).walk(content, {}, {}, 0)


class _Lists:
    def __init__(self, content: Element, shared: Element) -> None:
        styles = [*shared.iter("list-style"), *content.iter("list-style")]
        self._styles = {style.get("name"): _levels(style) for style in styles}
        self._outline = next(map(_levels, shared.iter("outline-style")), {})
        self._chapters: _Counts = {}
        self._by_id: dict[str, _Counts] = {}
        self._by_style: dict[str, _Counts] = {}
        # A heading's style may name a list of its own, or none, in place of the outline's numbers.
        self._off_outline = {
            style.get("name")
            for style in [*shared.iter("style"), *content.iter("style")]
            if style.get("list-style-name", "Outline") != "Outline"
        }

    def walk(self, parent: Element, levels: _Levels, counts: _Counts, depth: int) -> None:
        for child in parent:
            if child.tag == "list":
                own = self._styles.get(child.get("style-name"), levels)
                self.walk(child, own, counts if depth else self._counts(child), depth + 1)
            elif child.tag in ("list-item", "list-header"):
                first = next((one for one in child if one.tag != "soft-page-break"), None)
                if child.tag == "list-item" and first is not None and first.tag in ("p", "h"):
                    _write(first, _advance(levels, counts, depth, child.get("start-value")))
                self.walk(child, levels, counts, depth)
            elif child.tag == "h" and not depth:
                if child.get("is-list-header") != "true" and child.get("style-name") not in self._off_outline:
                    level = int(child.get("outline-level", 1))
                    _write(child, _advance(self._outline, self._chapters, level, child.get("start-value")))
            else:
                self.walk(child, {}, {}, 0)

    def _counts(self, listed: Element) -> _Counts:
        style = listed.get("style-name", "")
        earlier = self._by_style.get(style, {}) if listed.get("continue-numbering") == "true" else {}
        counts = self._by_id.get(listed.get("continue-list", "-"), earlier)
        self._by_id[listed.get("id", "")] = self._by_style[style] = counts
        return counts


def _levels(style: Element) -> _Levels:
    return {int(level.get("level", 1)): level for level in style}


def _advance(levels: _Levels, counts: _Counts, depth: int, start: str | None) -> str:
    if depth not in levels:
        return ""
    for deeper in [level for level in counts if level > depth]:
        del counts[deeper]
    own = levels[depth]
    counts[depth] = int(start or (counts[depth] + 1 if depth in counts else own.get("start-value", "1")))
    if not own.get("num-format"):
        fonts = (one.get("font-family") or one.get("font-name", "") for one in own.iter("text-properties"))
        return tick(own.get("bullet-char", ""), next(fonts, "").removesuffix("1"))

    def spell(level: int) -> str:
        definition = levels.get(level, own)
        count = counts.setdefault(level, int(definition.get("start-value", 1)))
        return numeral(count, first.partition(",")[0]) if (first := definition.get("num-format")) else ""

    if pattern := own.get("num-list-format"):
        return re.sub(r"%(\d\d?)%", lambda field: spell(int(field[1])), pattern)
    shown = range(max(1, depth + 1 - int(own.get("display-levels", 1))), depth + 1)
    return own.get("num-prefix", "") + ".".join(filter(None, map(spell, shown))) + own.get("num-suffix", "")


def _write(paragraph: Element, number: str) -> None:
    """Some programs store the number too."""
    if number and paragraph.find("number") is None and "".join(paragraph.itertext()).strip():
        paragraph.text = f"{number} {paragraph.text or ''}"
