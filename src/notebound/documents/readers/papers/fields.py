"""Makes a reference of an entry's fields, whatever the format."""

import html
import re
from collections.abc import Iterable

from notebound.documents.readers.papers.identifiers import arxiv_in, doi_in
from notebound.documents.text.periods import YEAR
from notebound.documents.text.reference import Author, Reference

_TAG = re.compile(r"</?(?:i|b|em|sub|sup|sc|scp|span)\b[^<>]*>")
_YEAR = re.compile(rf"(?<!\d){YEAR}(?!\d)")
_KEY = re.compile(r"[^\s,{}\\\"%#~]+")
_PLAIN = ("title", "venue", "volume", "issue", "pages", "publisher", "court")


def reference_of(authors: Iterable[Author], **fields: str) -> Reference:
    """From fields as people fill them in: a whole date, a DOI as an address, a title with tags."""
    plain = {name: " ".join(html.unescape(_TAG.sub("", fields.get(name, ""))).split()) for name in _PLAIN}
    url, key, year = fields.get("url", ""), fields.get("key", ""), _YEAR.search(fields.get("date", ""))
    doi = doi_in(fields.get("doi", "")) or (doi_in(url) if "doi.org/" in url else "")
    return Reference(
        plain["title"],
        tuple(author for author in authors if author.family),
        int(year[0]) if year else None,
        plain["venue"],
        doi,
        arxiv_in(f"{fields.get('arxiv', '')} {url} {doi} {plain['venue']}"),
        key if _KEY.fullmatch(key) else "",
        fields.get("kind", ""),
        plain["volume"],
        plain["issue"],
        plain["pages"],
        plain["publisher"],
        url,
        court=plain["court"],
    )
