"""The styles of an OpenDocument file that change what its characters mean."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from notebound.documents.readers import symbols
from notebound.documents.readers.scripts import LOWERED, RAISED, shifted, struck


class _Style(NamedTuple):
    shift: str = ""
    font: str = ""
    hidden: bool = False
    is_struck: bool | None = None


_PLAIN = _Style()


class Styles:
    def __init__(self, shared: Element) -> None:
        """`shared` is the part that holds the styles that have names."""
        # A font that is declared twice gets a name such as "Symbol1".
        self._fonts = {face.get("name"): face.get("font-family", "") for face in shared.iter("font-face")}
        self._styles: dict[str | None, _Style] = {}
        for named in shared.iterfind("styles"):
            self.define(named)

    def define(self, definitions: Element) -> None:
        for definition in definitions.iterfind("style"):
            style = self._styles.get(definition.get("parent-style-name"), _PLAIN)
            for own in definition.iterfind("text-properties"):
                position, line = own.get("text-position"), own.get("text-line-through-style")
                font = (
                    self._fonts.get(own.get("font-name"))
                    or own.get("font-family")
                    or own.get("font-name", "")
                )
                style = _Style(
                    _shift(position) if position else style.shift,
                    font.strip("'") or style.font,
                    own.get("display", "none" if style.hidden else "") == "none",
                    line != "none" if line else style.is_struck,
                )
            self._styles[definition.get("name", "")] = style

    def apply(self, element: Element, outer: _Style = _PLAIN) -> Element:
        """Rewrites the text in `element` as it is shown."""
        own = self._styles.get(element.get("style-name"), _PLAIN)
        is_struck = outer.is_struck if own.is_struck is None else own.is_struck
        style = _Style(
            own.shift or outer.shift, own.font or outer.font, own.hidden or outer.hidden, is_struck
        )
        element.text = _shown(element.text, style)
        for child in element:
            self.apply(child, style if child.tag in ("span", "a") else _PLAIN)
            child.tail = _shown(child.tail, style)
        return element

    def shown_in_cell(self, cell: Element, text: str) -> str:
        return struck(text) if self._styles.get(cell.get("style-name"), _PLAIN).is_struck else text


def _shift(position: str) -> str:
    """From "super 58%", "-33% 58%" or "0% 100%"."""
    return LOWERED if position.startswith(("sub", "-")) else "" if position.startswith("0") else RAISED


def _shown(text: str | None, style: _Style) -> str | None:
    if not text or style.hidden:
        return None
    text = shifted(symbols.as_shown(text, style.font), style.shift)
    return struck(text) if style.is_struck else text
