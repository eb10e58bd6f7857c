"""Writes into a page's text the ticks and icons that say yes or no, as Notion and Confluence draw them."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_MEANINGS = {
    name: sign
    for sign, names in {
        "☒": "check-square square-check square-checked checkbox-on checkbox-checked check-box checked",
        "☐": "square checkbox-off checkbox-unchecked check-box-outline-blank unchecked",
        "✓": "tick check checkmark check-mark heavy-check-mark white-check-mark yes approve done success",
        "✗": "cross cross-mark x xmark times error no close remove",
    }.items()
    for name in names.split()
}
_NO_PART_OF_A_NAME = re.compile(
    r"(?:^|-)(?:fa|bi|mdi|aui|iconfont|icons?|glyphicon|emoticon|octicon|lucide|feather|circle|fill|solid|lg|o"
    r"|green|red|\d+(?:px)?|svg|png|gif)(?=-|$)"
)
_ICONS = "img, svg, i:empty, span:empty, [role=img]:empty"
_EMOJI = "img:is(.emoticon, .emoji, [data-emoji-fallback])"
_BOXES = (
    "input:is([type=checkbox i], [type=radio i]):is(form *, li *, td *, p *, label *),"
    " [role=checkbox][aria-checked], div.checkbox:is(.checkbox-on, .checkbox-off)"
)
_TASKS = "ul.inline-task-list > li, li[data-inline-task-id], li[data-checked]"
_NAMED_BY = ("data-emoji-fallback", "alt", "aria-label", "title")


def spell_icons(page: LexborHTMLParser) -> None:
    """Call it while the page still has its drawings."""
    for box in page.css(f":is({_BOXES})"):
        if box.tag == "input" or not box.css_first("input"):
            _write_box(box)
    for task in page.css(f":is({_TASKS})"):
        if not task.css_first("li > input, li > label > input") and (words := first_words(task)):
            words.insert_before("☒ " if _is_ticked(task) else "☐ ")
    for emoji in page.css(_EMOJI):
        emoji.insert_before(_said(emoji))
    for cell in page.css(f":is(td, th):has({_ICONS})"):
        if not cell.text(strip=True) or cell.text(strip=True) == "".join(_titles(cell)):
            icons = cell.css(_ICONS)
            icons[0].insert_before(" ".join(filter(None, map(_said, icons))))
    for tag in page.css(".selected-value + .selected-value"):  # Notion parts them only by their colours.
        tag.insert_before(", ")


def first_words(item: LexborNode) -> LexborNode | None:
    """None for an item that only holds another list, or starts with code or a table."""
    for node in item.traverse(include_text=True):
        if node.tag in ("ol", "ul", "pre", "table"):
            return None
        if node.is_text_node and (node.text_content or "").strip():
            return node
    return None


def _write_box(box: LexborNode) -> None:
    """A box that is a block of its own still belongs on the line of its words."""
    sign = "☒ " if _is_ticked(box) else "☐ "
    item = box.parent if box.tag == "div" and box.parent and box.parent.tag == "li" else None
    ((item and first_words(item)) or box).insert_before(sign)


def _is_ticked(box: LexborNode) -> bool:
    stated = box.attributes
    return (
        "checked" in stated
        or "true" in (stated.get("aria-checked"), stated.get("data-checked"))
        or not {"checked", "checkbox-on"}.isdisjoint((stated.get("class") or "").split())
    )


def _titles(node: LexborNode) -> list[str]:
    return [title.text(strip=True) for title in node.css("svg title")]


def _said(icon: LexborNode) -> str:
    """Its own words come first. Without any, its class or its file's name may tell."""
    stated = icon.attributes
    words = next(filter(None, [*map(stated.get, _NAMED_BY), *_titles(icon)]), "").strip()
    if words and not re.fullmatch(r"\(.*\)|:.*:|[\w-]+\.\w{3}", words):
        return _sign(words) if words.lower() not in ("yes", "no", "error") and _sign(words) else words
    names = [words, *(stated.get("class") or "").split(), (stated.get("src") or "")[-80:].rpartition("/")[2]]
    return next(filter(None, map(_sign, names)), words)


def _sign(name: str) -> str:
    parts = "-".join(re.findall(r"[a-z\d]+", name.lower()))
    return _MEANINGS.get(_NO_PART_OF_A_NAME.sub("", parts).strip("-"), "")
