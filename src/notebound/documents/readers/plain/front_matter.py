"""The properties at the top of a Markdown file, line for line. All but a site's settings are facts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from notebound.documents.readers.plain.markdown_marks import Edit, plain
from notebound.documents.text.periods import stated_date

_KEY = r"[\w.-][\w .-]{0,40}"
_BLOCK = re.compile(rf"--- *\n(?=(?:#.*\n|\n)*+{_KEY}:\s)(?s:.*?)\n(?:---|\.\.\.) *(?:\n|\Z)")
_PROPERTY = re.compile(rf"^(?P<key>{_KEY}):(?P<value>.*(?:\n[ \t-].*)*)", re.MULTILINE)
_VALUE = re.compile(r"(?:^[ \t]*+(?:- |[\w -]{1,40}: )?|\A)[ \t]*+(?P<words>\S.*)", re.MULTILINE)
_ITEM = re.compile(r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|\[\[.*?\]\]|[^,])++""")
_SETTING = re.compile(
    r"(?i)layout|template|theme|permalink|slug|url|redirect.*|canonical.*|u?u?id|draft|publish|toc.*|menu.*"
    r"|(?:side|nav|hide|show|css|og|ms\.|meta|dg-|excalidraw|kanban).*|link.?title|icon|image|cover|banner.*"
    r"|output|format|lang|bibliography|comments|math"
)
_ORDER = re.compile(r"(?i)(?:weight|order|position): *-?\d+\s*")
_DATES = ("date", "published", "created", "date created", "created_at", "creation date", "updated")


class FrontMatter(NamedTuple):
    length: int = 0
    """In the file."""
    text: str = ""
    """Without its two rules, and with the title as bare words."""
    title: str = ""
    date: str = ""
    authors: tuple[str, ...] = ()
    settings: tuple[tuple[int, int], ...] = ()
    edits: tuple[Edit, ...] = ()
    """These take YAML's brackets and quotation marks out of `text`."""


def front_matter(text: str) -> FrontMatter:
    if not (block := _BLOCK.match(text)):
        return FrontMatter()
    lines = block[0].removesuffix("\n").split("\n")[1:-1]
    title = next((line[6:].strip(" \t'\"") for line in lines if line.lower().startswith("title:")), "")
    above = "\n".join(["", *(title if line.lower().startswith("title:") else line for line in lines), "\n"])
    values: dict[str, list[str]] = {}
    settings, edits = [], []
    for found in _PROPERTY.finditer(above):
        shown = list(_values(found))
        values[found["key"].lower()] = [words for _, _, words in shown if words]
        edits += [edit for edit in shown if above[edit[0] : edit[1]] != edit[2]]
        if _SETTING.fullmatch(found["key"]) or _ORDER.fullmatch(found[0]) or not shown:
            settings.append(found.span())
    dates = (stated_date(date) for key in _DATES for date in values.get(key, ()))
    authors = tuple(name for name in values.get("author") or values.get("authors", []) if name[0].isalpha())
    date = next(filter(None, dates), "")
    return FrontMatter(block.end(), above, title, date, authors, tuple(settings), tuple(edits))


def _values(found: re.Match[str]) -> Iterator[Edit]:
    start = found.start("value")
    for value in _VALUE.finditer(found["value"]):
        words = value["words"].rstrip()
        is_a_list = words[0] + words[-1] == "[]" and not re.fullmatch(r"\[\[[^\[\]]*\]\]", words)
        items = _ITEM.findall(words[1:-1]) if is_a_list else [words] * (words.rstrip("+-") not in ("|", ">"))
        shown = ", ".join(plain(_unquoted(item.strip())) for item in items)
        yield start + value.start("words"), start + value.end(), shown


def _unquoted(item: str) -> str:
    if len(item) < 2 or item[0] != item[-1] or item[0] not in "\"'":
        return item
    return item[1:-1].replace('\\"' if item[0] == '"' else "''", item[0])
