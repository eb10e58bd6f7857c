"""The parsers of references: bibliographies, a paper's first page, and the scholarly services' replies."""

import asyncio
import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import msgspec
import samples
from support import scholar

from notebound.documents.library.bibliography import Bibliography
from notebound.documents.readers import read_bytes
from notebound.documents.readers.papers import bibtex, csl, ris
from notebound.documents.readers.structure.paper import own_reference
from notebound.documents.text.reference import Work
from notebound.outside.scholar.endpoint import Endpoint
from notebound.outside.scholar.identifiers import names_in, without_names
from notebound.outside.scholar.literature import SERVICES, Literature
from notebound.outside.scholar.query import words_of
from notebound.outside.scholar.services.protocol import Service

Cases = list[tuple[str | bytes, Callable[[bytes], object]]]

_PAPER = scholar.Paper(
    "Tidal mixing in <i>deep</i> fjords",
    "We moored 10<sup>2</sup> sensors (p<0.05).",
    doi="10.5555/fjord.7",
    arxiv="2103.00001",
    pmid="123",
    pmcid="PMC12345",
    pdf="https://a.example/a.pdf",
    cites=(scholar.Paper("Lice", doi="10.5555/lice.1"),),
)


def parsers(_: Path) -> Iterator[tuple[str, Cases]]:
    yield "BibTeX works", [(samples.bibliography(2), partial(_matched, bibtex.works))]
    yield "RIS works", [(samples.ris(2), partial(_matched, ris.works))]
    yield "CSL-JSON works", [(samples.csl(2), partial(_matched, csl.works))]
    yield "first pages", [(page, _first_page) for page in samples.FIRST_PAGES]
    named = "See doi:10.5555/a(1).7, https://arxiv.org/abs/2103.00001v2 and PMID: 123 (Møe's PMC12345)."
    yield "works named in text", [(named, _named)]
    for service, reply in zip(SERVICES, _replies(), strict=True):
        yield service.terms.name, [(reply, partial(_searched, service))]


def _matched(works: Callable[[str], Iterable[Work]], data: bytes) -> object:
    """The entries are cached, and then matched with a document."""
    listed = tuple(works(data.decode("utf-8", "replace").replace("\0", "")))
    msgspec.msgpack.encode(listed)
    bibliography = Bibliography({"/k/list": listed}, {"1.txt": "/k/1.txt"})
    return bibliography.describe("1.txt", read_bytes(b"Bees.", "1.txt")), bibliography.going_by("ek")


def _first_page(data: bytes) -> object:
    """As the text of a PDF, whose metadata repeats its lines."""
    document = read_bytes(data, "a.md")
    lines = [*document.text.split("\n"), *[""] * 7]
    return msgspec.msgpack.encode(own_reference(document, {"Author": lines[2], "Subject": lines[6]}))


def _named(data: bytes) -> object:
    text = data.decode("utf-8", "replace")
    return names_in(text), without_names(text, "it"), words_of(text)


def _replies() -> list[str | bytes]:
    """To a search, in the order of `SERVICES`."""
    return [
        json.dumps({"message": {"total-results": 1, "items": [scholar.as_crossref(_PAPER)]}}),
        json.dumps({"hitCount": 1, "resultList": {"result": [scholar.as_europepmc(_PAPER, core=True)]}}),
        scholar.feed([scholar.as_arxiv(_PAPER)], 1).body,
        json.dumps({"meta": {"count": 1}, "results": [scholar.as_openalex(_PAPER)]}),
        json.dumps({"total": 1, "data": [scholar.as_s2(_PAPER)]}),
    ]


def _searched(service: type[Service], data: bytes) -> object:
    class Canned(Endpoint):
        """Sends no request."""

        async def get(self, path: str, **parameters: object) -> Any:
            return SimpleNamespace(status=200, body=data)

    literature = Literature([service(Canned(None, ""))])  # type: ignore[arg-type]
    works = asyncio.run(literature.search(["tidal"], 1)).works
    return msgspec.json.encode([(work, work.name, work.reference.label) for work in works])
