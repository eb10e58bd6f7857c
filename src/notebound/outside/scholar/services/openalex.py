"""OpenAlex: every field, citations both ways, retractions, and where open copies are."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from msgspec import Struct

from notebound.documents.text.reference import Author, Reference
from notebound.outside.scholar.endpoint import Endpoint
from notebound.outside.scholar.identifiers import Ids, arxivs_own_doi, in_a_path, known
from notebound.outside.scholar.services.protocol import PAGE_SIZE, Direction, Page, Service, Terms
from notebound.outside.scholar.works import Copy, Work, plain

_KINDS = {"journal": "article-journal", "conference": "paper-conference"}


class _Named(Struct):
    display_name: str | None = None
    type: str | None = None


class _Authorship(Struct):
    author: _Named | None = None


class _Location(Struct):
    is_oa: bool | None = None
    pdf_url: str | None = None
    landing_page_url: str | None = None
    source: _Named | None = None


class _Ids(Struct):
    pmid: str | None = None
    pmcid: str | None = None


class _Biblio(Struct):
    volume: str | None = None
    issue: str | None = None
    first_page: str | None = None
    last_page: str | None = None


class _Work(Struct):
    id: str
    doi: str | None = None
    ids: _Ids | None = None
    title: str | None = None
    publication_year: int | None = None
    authorships: list[_Authorship] | None = None
    biblio: _Biblio | None = None
    primary_location: _Location | None = None
    best_oa_location: _Location | None = None
    locations: list[_Location] | None = None
    abstract_inverted_index: dict[str, list[int]] | None = None
    is_retracted: bool | None = None
    cited_by_count: int | None = None


class _Meta(Struct):
    count: int


class _Works(Struct):
    meta: _Meta
    results: list[_Work]


_FIELDS = ",".join(_Work.__struct_fields__)


class OpenAlex(Service):
    terms = Terms(
        "OpenAlex",
        "openalex_url",
        "https://api.openalex.org",
        key_name="OPENALEX_API_KEY",
        key_header=("Authorization", "Bearer "),
        knows_retractions=("doi", "openalex"),
    )

    @cached_property
    def _lists(self) -> Endpoint:
        """Lists use up a daily budget. One work's record is free, and is served when that is spent."""
        return replace(self.endpoint, allowance="lists")

    async def search(self, words: Sequence[str], page: int) -> Page:
        return await self._list(page, search=" ".join(words))

    async def find(self, ids: Ids) -> Work | None:
        keys = [
            ids.get("openalex"),
            "doi" in ids and f"doi:{ids['doi']}",
            "pmid" in ids and f"pmid:{ids['pmid']}",
            "arxiv" in ids and f"doi:{arxivs_own_doi(ids['arxiv'])}",
        ]
        if not (key := next(filter(None, keys), None)):
            return None
        found = await self.endpoint.record(_Work, f"/works/{in_a_path(key)}", select=_FIELDS)
        return _work(found) if found else None

    async def linked(self, ids: Ids, direction: Direction, page: int) -> Page:
        if "openalex" not in ids:
            return Page()
        # Its filters describe the works that are listed, so those that cite this one are under `cites`.
        relation = "cites" if direction == "cited_by" else "cited_by"
        return await self._list(page, filter=f"{relation}:{ids['openalex']}", sort="cited_by_count:desc")

    async def _list(self, page: int, **asked: str) -> Page:
        reply = await self._lists.json(
            _Works, "/works", **asked, page=page, per_page=PAGE_SIZE, select=_FIELDS
        )
        return Page([*map(_work, reply.results)], reply.meta.count > page * PAGE_SIZE)


def _work(work: _Work) -> Work:
    others, biblio = work.ids or _Ids(), work.biblio or _Biblio()
    source = (work.primary_location or _Location()).source or _Named()
    places = [place for place in (work.best_oa_location, *(work.locations or ())) if place]
    pmcid = (others.pmcid or "").rstrip("/").rpartition("/")[2].removeprefix("PMC")
    ids = known(doi=work.doi, pmid=others.pmid, pmcid=pmcid and f"PMC{pmcid}", openalex=work.id)
    for place in places:
        if arxiv := known(arxiv=place.landing_page_url).get("arxiv"):
            ids.setdefault("arxiv", arxiv)
    names = (each.author.display_name for each in work.authorships or () if each.author)
    words = {at: word for word, found in (work.abstract_inverted_index or {}).items() for at in found}
    reference = Reference(
        plain(work.title),
        tuple(Author.parse(name) for name in names if name),
        work.publication_year,
        "" if source.type == "repository" else source.display_name or "",
        kind=_KINDS.get(source.type or "", ""),
        volume=biblio.volume or "",
        issue=biblio.issue or "",
        pages="-".join(dict.fromkeys(filter(None, [biblio.first_page, biblio.last_page]))),
        retracted=bool(work.is_retracted),
    )
    copies = tuple(Copy(place.pdf_url) for place in places if place.is_oa and place.pdf_url)
    abstract = plain(" ".join(words[at] for at in sorted(words)))
    return Work(ids, reference, abstract, copies, work.cited_by_count or 0)
