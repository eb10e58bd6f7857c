"""The works in a CSL-JSON file."""

from collections.abc import Iterator
from typing import Any

import msgspec

from notebound.documents.readers.papers.fields import reference_of
from notebound.documents.text.reference import Author, Work

_FIELDS = {
    "title": "title",
    "venue": "container-title",
    "volume": "volume",
    "issue": "issue",
    "pages": "page",
    "court": "authority",
}
_FIELDS |= {"publisher": "publisher", "doi": "DOI", "url": "URL", "kind": "type", "arxiv": "number"}


def works(text: str) -> Iterator[Work]:
    """Nothing for JSON of another kind."""
    try:
        items = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return
    if isinstance(items, dict):
        items = items.get("items", items)
    for item in items if isinstance(items, list) else [items]:
        if isinstance(item, dict) and _text(item.get("title")) and (_people(item) or _is_dated(item)):
            fields = {name: _text(item.get(key)) for name, key in _FIELDS.items()}
            key = _text(item.get("citation-key") or item.get("id"))
            reference = reference_of(_people(item), **fields, date=_date(item), key=key)
            yield Work(reference, tuple(filter(None, _text(item.get("file")).split(";"))))


def _people(item: dict[str, Any]) -> list[Author]:
    listed = item.get("author") or item.get("editor")
    people = [one for one in listed if isinstance(one, dict)] if isinstance(listed, list) else []
    families = ("dropping-particle", "non-dropping-particle", "family", "literal")
    return [
        Author(" ".join(filter(None, map(_text, map(one.get, families)))), _text(one.get("given")))
        for one in people
        if one.get("family") or one.get("literal")
    ]


def _is_dated(item: dict[str, Any]) -> bool:
    """In CSL's own way. Many other records have a title and an "issued" too."""
    return isinstance(item.get("issued"), dict) and bool(_date(item))


def _date(item: dict[str, Any]) -> str:
    issued = item.get("issued")
    if isinstance(issued, dict):
        issued = [*filter(None, map(issued.get, ("date-parts", "raw", "literal")))]
    return _text(issued)


def _text(value: object) -> str:
    """Crossref gives a title as a list, and a year is a number or a text."""
    while isinstance(value, list):
        value = value[0] if value else ""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value) if isinstance(value, str | int) else ""
