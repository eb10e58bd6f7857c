"""The works in an RIS file, as EndNote, Zotero and publishers export them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from notebound.documents.readers.papers.fields import reference_of
from notebound.documents.text.reference import Author, Work

_TAG = re.compile(r"^[\ufeff \t]*+([A-Z][A-Z\d])(?:[ \t\xa0]{2}[-–—]|[ \t\xa0][-–—](?!\S))", re.MULTILINE)
"""Pasting from a web page or a word processor changes the spaces and the dash."""
_KINDS = {"JOUR": "article-journal", "EJOUR": "article-journal", "BOOK": "book", "CHAP": "chapter"}
_KINDS |= {"CONF": "paper-conference", "CPAPER": "paper-conference", "THES": "thesis", "RPRT": "report"}


def works(text: str) -> Iterator[Work]:
    records: list[defaultdict[str, list[str]]] = []
    _, *pieces = _TAG.split("\n".join(text.splitlines()))
    for tag, value in zip(pieces[::2], pieces[1::2], strict=True):
        if tag == "TY":
            records.append(defaultdict(list))
        if records:
            records[-1][tag].append(value.strip())
    return map(_work, records)


def _work(record: defaultdict[str, list[str]]) -> Work:
    def first(*tags: str) -> str:
        return next((value for tag in tags for value in record[tag] if value), "")

    reference = reference_of(
        # A person is written "Family, Given".
        (
            Author.parse(name) if "," in name.rstrip(",") else Author(name.rstrip(","))
            for name in record["AU"] + record["A1"]
        ),
        title=first("TI", "T1"),
        date=first("PY", "Y1", "DA"),
        venue=first("T2", "JF", "JO", "JA", "BT"),
        volume=first("VL"),
        issue=first("IS"),
        pages="–".join(filter(None, [first("SP"), first("EP")])),
        publisher=first("PB"),
        doi=first("DO"),
        url=first("UR"),
        key=first("ID"),
        kind=_KINDS.get(first("TY"), ""),
    )
    links = (link.strip() for value in record["L1"] + record["L2"] for link in value.split("\n"))
    return Work(reference, tuple(unquote(re.sub(r"^(?:file|internal-pdf)://", "", link)) for link in links))
