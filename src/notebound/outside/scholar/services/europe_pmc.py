"""Europe PMC: the life sciences, with PubMed's retractions and open articles as JATS."""

from collections.abc import Sequence

from msgspec import Struct, field

from notebound.documents.text.reference import Author, Reference
from notebound.outside.scholar.identifiers import Ids, known, page_of
from notebound.outside.scholar.services.protocol import PAGE_SIZE, Direction, Page, Service, Terms
from notebound.outside.scholar.works import Copy, Work, plain
from notebound.outside.web.client import WebError


class _Person(Struct, rename="camel"):
    last_name: str = ""
    first_name: str = ""
    initials: str = ""
    collective_name: str = ""


class _Journal(Struct):
    title: str = ""


class _Issue(Struct):
    volume: str = ""
    issue: str = ""
    journal: _Journal = field(default_factory=_Journal)


class _Notice(Struct):
    type: str = ""


class _Record(Struct, rename="camel"):
    id: str
    source: str
    pmid: str = ""
    pmcid: str = ""
    doi: str = ""
    title: str = ""
    author_list: dict[str, list[_Person]] = {}
    journal_info: _Issue = field(default_factory=_Issue)
    pub_year: str = ""
    page_info: str = ""
    abstract_text: str = ""
    pub_type_list: dict[str, list[str | None]] = {}
    comment_correction_list: dict[str, list[_Notice]] = {}
    is_open_access: str = "N"
    cited_by_count: int = 0


class _Reply(Struct, rename="camel"):
    """An error comes with the status 200, as `errMsg` in place of the results."""

    hit_count: int = 0
    result_list: dict[str, list[_Record]] | None = None
    err_msg: str = "it gave no list of results"


class EuropePmc(Service):
    terms = Terms(
        "Europe PMC",
        "europepmc_url",
        "https://www.ebi.ac.uk/europepmc/webservices/rest",
        pause=0.1,
        knows_retractions=("pmid", "pmcid", "europepmc"),
    )

    async def search(self, words: Sequence[str], page: int) -> Page:
        as_text = (f'"{word}"' if word in ("and", "or", "not") else word for word in words)
        return await self._search(" ".join(as_text), page)

    async def find(self, ids: Ids) -> Work | None:
        source, _, key = ids.get("europepmc", "").partition("/")
        queries = [
            key and f"EXT_ID:{key} AND SRC:{source}",
            "pmid" in ids and f"EXT_ID:{ids['pmid']} AND SRC:MED",
            "pmcid" in ids and f"PMCID:{ids['pmcid']}",
            "doi" in ids and 'DOI:"{}"'.format(ids["doi"].replace("\\", "\\\\")),
        ]
        query = next(filter(None, queries), None)
        return next(iter((await self._search(query, 1)).works), None) if query else None

    async def linked(self, ids: Ids, direction: Direction, page: int) -> Page:
        """By a search, since its routes for citations give no DOIs and no retractions."""
        source, _, key = ids.get("europepmc", "").partition("/")
        relation = "CITES" if direction == "cited_by" else "REFFED_BY"
        return await self._search(f"{relation}:{key}_{source.lower()}", page) if key else Page()

    async def _search(self, query: str, page: int) -> Page:
        """Its pages are chained by a cursor. One request for all up to this page spares the walk."""
        end = page * PAGE_SIZE
        reply = await self.endpoint.json(
            _Reply, "/search", query=query, format="json", resultType="core", cursorMark="*", pageSize=end
        )
        if reply.result_list is None:
            raise WebError(f"It refused the request: {reply.err_msg[:160]}.")
        records = reply.result_list.get("result", [])[end - PAGE_SIZE :]
        return Page([*map(self._work, records)], reply.hit_count > end)

    def _work(self, record: _Record) -> Work:
        ids = known(
            doi=record.doi, pmid=record.pmid, pmcid=record.pmcid, europepmc=f"{record.source}/{record.id}"
        )
        people = (
            Author(one.last_name or one.collective_name, one.first_name or " ".join(one.initials))
            for one in record.author_list.get("author", ())
        )
        marks = [*record.pub_type_list.get("pubType", ())]
        marks += [notice.type for notice in record.comment_correction_list.get("commentCorrection", ())]
        notices = {(mark or "").lower() for mark in marks}
        issue = record.journal_info
        reference = Reference(
            plain(record.title).removesuffix("."),
            tuple(person for person in people if person.family),
            int(record.pub_year[:4]) if record.pub_year.isdecimal() else None,
            issue.journal.title,
            kind="article-journal" if issue.journal.title else "",
            volume=issue.volume,
            issue=issue.issue,
            pages=record.page_info,
            retracted=not notices.isdisjoint(["retracted publication", "retraction in"]),
            concern="expression of concern in" in notices,
        )
        copies = []
        if record.is_open_access == "Y" and (pmcid := ids.get("pmcid")):
            copies.append(Copy(f"/{pmcid}/fullTextXML", "nxml", page_of(f"pmcid:{pmcid}"), self.terms.name))
        return Work(ids, reference, plain(record.abstract_text), tuple(copies), record.cited_by_count)
