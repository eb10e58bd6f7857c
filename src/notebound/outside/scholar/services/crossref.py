"""Crossref: what publishers deposited, with Retraction Watch's notices. It lists no citing works."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Generic, TypeVar
from urllib.parse import quote

from msgspec import Struct, field

from notebound.documents.text.reference import Author, Reference
from notebound.outside.scholar.identifiers import Ids, known
from notebound.outside.scholar.services.protocol import PAGE_SIZE, Direction, Page, Service, Terms
from notebound.outside.scholar.works import Copy, Work, plain

T = TypeVar("T")

_RETRACTIONS = ("retraction", "partial_retraction", "withdrawal", "removal")
_KINDS = {
    "journal-article": "article-journal",
    "proceedings-article": "paper-conference",
    "book-chapter": "chapter",
    "book": "book",
    "monograph": "book",
    "report": "report",
    "dissertation": "thesis",
}
_NO_PAPERS = ("component", "peer-review", "grant", "journal", "journal-issue")
"""A paper's figures and reviews have DOIs too, and titles like its own."""


class _Person(Struct):
    family: str = ""
    given: str = ""
    name: str = ""


class _Date(Struct, rename="kebab"):
    date_parts: list[list[int | None]] = []


class _Update(Struct):
    type: str = ""


class _Link(Struct, rename="kebab"):
    url: str = field(name="URL")
    content_type: str = ""


class _Start(Struct):
    timestamp: float = 0


class _Licence(Struct):
    url: str = field(name="URL")
    start: _Start = field(default_factory=_Start)


class _Cited(Struct, rename="kebab"):
    doi: str = field(name="DOI", default="")
    article_title: str = ""
    unstructured: str = ""
    year: str = ""


class _Work(Struct, rename="kebab"):
    doi: str = field(name="DOI")
    type: str | None = None
    title: list[str] = []
    subtitle: list[str] = []
    author: list[_Person] = []
    issued: _Date = field(default_factory=_Date)
    container_title: list[str] = []
    publisher: str | None = None
    volume: str = ""
    issue: str = ""
    page: str = ""
    abstract: str = ""
    is_referenced_by_count: int = 0
    updated_by: list[_Update] = []
    license: list[_Licence] = []
    link: list[_Link] = []
    reference: list[_Cited] = []


class _Works(Struct, rename="kebab"):
    total_results: int
    items: list[_Work]


class _Reply(Struct, Generic[T]):
    message: T


class Crossref(Service):
    terms = Terms(
        "Crossref", "crossref_url", "https://api.crossref.org", pause=0.2, knows_retractions=("doi",)
    )

    async def search(self, words: Sequence[str], page: int) -> Page:
        reply = await self.endpoint.json(
            _Reply[_Works], "/works", query=" ".join(words), rows=PAGE_SIZE, offset=(page - 1) * PAGE_SIZE
        )
        works = [_work(item) for item in reply.message.items if item.type not in _NO_PAPERS]
        return Page(works, reply.message.total_results > page * PAGE_SIZE)

    async def find(self, ids: Ids) -> Work | None:
        found = await self._record(ids)
        return _work(found) if found else None

    async def linked(self, ids: Ids, direction: Direction, page: int) -> Page:
        """A record holds its whole reference list, so that is one page."""
        found = await self._record(ids) if direction == "references" and page == 1 else None
        return Page([_cited(each) for each in found.reference if each.doi] if found else [])

    async def _record(self, ids: Ids) -> _Work | None:
        if "doi" not in ids:
            return None
        reply = await self.endpoint.record(_Reply[_Work], f"/works/{quote(ids['doi'], safe='')}")
        return reply.message if reply else None


def _work(work: _Work) -> Work:
    people = (
        Author(one.family or one.name or one.given, one.given * bool(one.family)) for one in work.author
    )
    reference = Reference(
        plain(": ".join(work.title[:1] + work.subtitle[:1])),
        tuple(person for person in people if person.family),
        next((part for parts in work.issued.date_parts for part in parts), None),
        plain("".join(work.container_title[:1])),
        kind=_KINDS.get(work.type or "", ""),
        volume=work.volume,
        issue=work.issue,
        pages=work.page,
        publisher=work.publisher or "",
        retracted=any(update.type in _RETRACTIONS for update in work.updated_by),
        concern=any(update.type == "expression_of_concern" for update in work.updated_by),
    )
    # Most links are for subscribers. Only an open licence that is past its embargo says that one is not.
    now = datetime.now(UTC).timestamp() * 1000
    is_open = any("creativecommons.org/" in one.url and one.start.timestamp <= now for one in work.license)
    copies = tuple(Copy(one.url) for one in work.link if is_open and one.content_type == "application/pdf")
    return Work(known(doi=work.doi), reference, plain(work.abstract), copies, work.is_referenced_by_count)


def _cited(cited: _Cited) -> Work:
    year = int(cited.year[:4]) if cited.year[:4].isdecimal() else None
    reference = Reference(plain(cited.article_title or cited.unstructured), year=year)
    return Work(known(doi=cited.doi), reference, is_mention=True)
