"""Semantic Scholar: every field, citations both ways, and open PDFs. It knows no retractions."""

from collections.abc import Sequence

from msgspec import Struct

from notebound.documents.text.reference import Author, Reference
from notebound.outside.scholar.identifiers import Ids, in_a_path, known
from notebound.outside.scholar.services.protocol import PAGE_SIZE, Direction, Page, Service, Terms
from notebound.outside.scholar.works import Copy, Work, plain

_PREFIXES = {"s2": "", "doi": "DOI:", "arxiv": "ARXIV:", "pmid": "PMID:", "pmcid": "PMCID:"}


class _Person(Struct):
    name: str | None = None


class _Pdf(Struct):
    url: str | None = None


class _Paper(Struct, rename="camel"):
    paper_id: str | None
    """None for a line of a reference list that it could not match."""
    external_ids: dict[str, str | int | None] | None = None
    title: str | None = None
    authors: list[_Person] | None = None
    year: int | None = None
    venue: str | None = None
    abstract: str | None = None
    citation_count: int | None = None
    open_access_pdf: _Pdf | None = None


class _Found(Struct):
    """With no match it has no `data`, and on its last page no `next`."""

    total: int
    next: int | None = None
    data: list[_Paper] = []


class _Link(Struct, rename="camel"):
    citing_paper: _Paper | None = None
    cited_paper: _Paper | None = None


class _Links(Struct):
    data: list[_Link] | None
    """None where the publisher withholds the list."""
    next: int | None = None


_FIELDS = ",".join(_Paper.__struct_encode_fields__)


class SemanticScholar(Service):
    terms = Terms(
        "Semantic Scholar",
        "semanticscholar_url",
        "https://api.semanticscholar.org/graph/v1",
        pause=1,
        key_name="S2_API_KEY",
        key_header=("x-api-key", ""),
    )

    async def search(self, words: Sequence[str], page: int) -> Page:
        reply = await self.endpoint.json(_Found, "/paper/search", query=" ".join(words), **_paged(page))
        return Page([*map(_work, reply.data)], reply.next is not None)

    async def find(self, ids: Ids) -> Work | None:
        path = _path(ids)
        found = await self.endpoint.record(_Paper, path, fields=_FIELDS) if path else None
        return _work(found) if found else None

    async def linked(self, ids: Ids, direction: Direction, page: int) -> Page:
        route = "citations" if direction == "cited_by" else "references"
        reply = (
            await self.endpoint.record(_Links, f"{path}/{route}", **_paged(page))
            if (path := _path(ids))
            else None
        )
        if reply is None:
            return Page()
        papers = (link.citing_paper or link.cited_paper for link in reply.data or ())
        return Page([_work(paper) for paper in papers if paper], reply.next is not None)


def _path(ids: Ids) -> str:
    keys = (prefix + ids[kind].removeprefix("PMC") for kind, prefix in _PREFIXES.items() if kind in ids)
    return next((f"/paper/{in_a_path(key)}" for key in keys), "")


def _paged(page: int) -> dict[str, object]:
    return {"offset": (page - 1) * PAGE_SIZE, "limit": PAGE_SIZE, "fields": _FIELDS}


def _work(paper: _Paper) -> Work:
    other = {kind: str(value) for kind, value in (paper.external_ids or {}).items() if value}
    pmcid = "PMC" + other.get("PubMedCentral", "").removeprefix("PMC")
    ids = known(
        doi=other.get("DOI"),
        arxiv=other.get("ArXiv"),
        pmid=other.get("PubMed"),
        pmcid=pmcid,
        s2=paper.paper_id,
    )
    reference = Reference(
        plain(paper.title),
        tuple(Author.parse(person.name) for person in paper.authors or () if person.name),
        paper.year,
        "" if paper.venue == "arXiv.org" else paper.venue or "",
    )
    url = (paper.open_access_pdf or _Pdf()).url
    copies = (Copy(url),) if url else ()
    return Work(ids, reference, plain(paper.abstract), copies, paper.citation_count or 0)
