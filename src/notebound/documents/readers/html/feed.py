"""RSS and Atom feeds. Each item is a part."""

import io
import time
from typing import Any

import feedparser

from notebound.documents.readers.builder import Builder
from notebound.documents.readers.html import reader as html
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document


def read(source: Source) -> Document:
    # Given anything but a stream, feedparser would take it for a path or an address.
    parsed = feedparser.parse(
        io.BytesIO(source.xml_text().encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    builder = Builder()
    title = _document(parsed.feed.get("title_detail")).text
    builder.heading(1, title)
    builder.include(_document(parsed.feed.get("subtitle_detail")))
    for number, entry in enumerate(parsed.entries, 1):
        builder.part(f"item {number}")
        builder.heading(2, _document(entry.get("title_detail")).text or f"Item {number}")
        facts = {"Author": entry.get("author"), "Date": _date(entry), "Link": entry.get("link")}
        builder.paragraph("\n".join(f"{name}: {value}" for name, value in facts.items() if value))
        summary = _document(entry.get("summary_detail"))
        contents = [_document(content) for content in entry.get("content", [])]
        # A summary is often only the start of the content.
        if not any(content.text.startswith(summary.text.rstrip("[…]. \n")) for content in contents):
            builder.include(summary)
        for content in contents:
            builder.include(content)
    if parsed.bozo:
        builder.warn("the feed's markup is malformed, so items may be missing; download it again")
    return builder.build(title, date=_date(parsed.feed))


def _document(field: Any) -> Document:
    source = Source(field.value.encode() if field else b"", "", charset="utf-8")
    return html.read(source) if field and "html" in field.type else Document(source.text())


def _date(entry: Any) -> str:
    moment = entry.get("published_parsed") or dict.get(entry, "updated_parsed")
    return time.strftime("%Y-%m-%d", moment) if moment else ""
