"""Marks a page's raised, lowered and struck-out text, and writes its equations on one line."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from selectolax.lexbor import LexborHTMLParser, LexborNode

from notebound.documents.readers import equations
from notebound.documents.readers.scripts import LEVEL, LOWERED, RAISED, struck

_SUSPECTS = (
    r"sup, sub, a[epub\:type~=noteref], a[role=doc-noteref], a.footnote-ref, span[style*=vertical-align i],"
    " span:is(.sup, .super, .superscript, .exponent)"
)
_RAISING = re.compile(r"vertical-align\s*:\s*super|(?<![\w-])top\s*:\s*-0?\.\d+em", re.IGNORECASE)
_STRIKING = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.IGNORECASE)
_CLASS = re.compile(r"\s*(?:span|a)?\.([a-zA-Z_][\w-]*)\s*", re.ASCII)
_DONE = "to-do-children-checked"
"""Notion draws a line through a task that is done, which does not withdraw it."""
_DEEPEST_EQUATION = 100


def _classes(stylesheet: str, setting: re.Pattern[str]) -> set[str]:
    """Word processors export a power, or a struck-out word, as a span with a class of its own."""
    rules = (rule.rpartition("{") for rule in stylesheet.split("}") if setting.search(rule))
    selectors = (selector for listed, _, _ in rules for selector in listed.rpartition("*/")[2].split(","))
    return {found[1] for found in map(_CLASS.fullmatch, selectors) if found}


def mark_scripts(page: LexborHTMLParser, stylesheet: str) -> None:
    """`stylesheet` holds besides the page's own styles."""
    stylesheet += "".join(style.text() for style in page.css("style"))
    _mark_struck(page, _classes(stylesheet, _STRIKING) - {_DONE})
    classes = _classes(stylesheet, _RAISING)
    selector = ", ".join([_SUSPECTS, *(f":is(span, a).{name}" for name in classes)])
    for node in page.css(f":is({selector})"):
        style = node.attributes.get("style") or ""
        if "vertical-align" not in style.lower() or node.tag != "span" or _RAISING.search(style):
            node.insert_before(LOWERED if node.tag == "sub" else RAISED)
            node.insert_after(LEVEL)
    for node in page.css("math"):
        if node.attributes.get("display") == "block":
            node.insert_before(" ")
            node.insert_after(" ")
        node.insert_before(equations.from_mathml(_element(node, _DEEPEST_EQUATION)))
        node.decompose(recursive=False)


def styled_figures(page: LexborHTMLParser) -> Iterator[str]:
    """Figures whose last digits have a class of their own, in a page that keeps its styles elsewhere."""
    for node in page.css("span[class]") if page.css_first("link[rel~=stylesheet i]") else ():
        if (digits := node.text(deep=False)).isdecimal() and len(digits) <= 2 and (before := node.prev):
            words = before.text_content if before.is_text_node else before.text()
            if whole := re.search(r"[\w.,]*\d$", (words or "")[-30:]):
                yield whole[0] + digits


def _mark_struck(page: LexborHTMLParser, classes: set[str]) -> None:
    selector = ", ".join(["del, s, strike, [style*=line-through i]", *(f".{name}" for name in classes)])
    for node in page.css(f":is({selector}):not(:is({selector}) *)"):
        for words in [inner for inner in node.traverse(include_text=True) if inner.is_text_node]:
            words.replace_with(struck(words.text_content or ""))


def _element(node: LexborNode, depth: int) -> Element:
    element = Element(node.tag or "", {name: value or "" for name, value in node.attributes.items()})
    if depth:
        element.extend(_element(child, depth - 1) for child in node.iter() if child.is_element_node)
    if len(element) == 0:
        element.text = node.text()
    return element
