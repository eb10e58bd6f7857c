"""The five services as one. All are asked at once, and one that fails is only named."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import msgspec

from notebound.base.config.settings import Settings
from notebound.base.system.threads import all_settled
from notebound.documents.text.relevance import Query
from notebound.errors import UsageError
from notebound.gate import Denied
from notebound.gate.network import NetworkGate, Url
from notebound.outside.scholar.endpoint import Endpoint
from notebound.outside.scholar.identifiers import Ids, ids_of, names
from notebound.outside.scholar.services.arxiv import Arxiv
from notebound.outside.scholar.services.crossref import Crossref
from notebound.outside.scholar.services.europe_pmc import EuropePmc
from notebound.outside.scholar.services.openalex import OpenAlex
from notebound.outside.scholar.services.protocol import Direction, Page, Service
from notebound.outside.scholar.services.semantic_scholar import SemanticScholar
from notebound.outside.scholar.works import Work, contradict, grouped, merged
from notebound.outside.web.client import Client, WebError

SERVICES: tuple[type[Service], ...] = (Crossref, EuropePmc, Arxiv, OpenAlex, SemanticScholar)
"""In the order in which they are believed: those that hold a publisher's or an author's own words first."""
LAST_PAGE = 30
_SECONDS_A_REQUEST = 30
_RANK_DAMPING = 5
_ROUNDS = 3
"""A record may give an identifier by which another service knows the work, and that one a third."""


@dataclass
class Found:
    works: list[Work] = field(default_factory=list)
    more: bool = False
    failures: dict[str, str] = field(default_factory=dict)
    """Why each service that was left out did not answer, by its name."""


def open_services(client: Client, secret: Callable[[str], str | None]) -> list[Service]:
    """An address that the user set may be private, and cannot redirect to another host.

    A service at its own address passes the run's gate, so it must be on a list of allowed hosts.
    """
    services = []
    for kind in SERVICES:
        terms, gate = kind.terms, client.gate
        if url := Settings().get(terms.setting, str, "").strip():
            try:
                gate = NetworkGate([Url.parse(url).authority])
            except Denied as error:
                raise UsageError(f"The setting {terms.setting} is wrong: {error}") from error
        key = (secret(terms.key_name) or "").strip() if terms.key_name else ""
        headers = {terms.key_header[0]: terms.key_header[1] + key} if key else {}
        own = Client(gate, replace(client.limits, seconds=min(client.limits.seconds, _SECONDS_A_REQUEST)))
        services.append(kind(Endpoint(own, url or terms.url, terms.pause, headers, terms.key_name)))
    return services


class Literature:
    """Remembers every reply, so that no service is asked the same thing twice."""

    def __init__(self, services: Sequence[Service]) -> None:
        self.services = services
        self._pages: dict[tuple[str, object], Page] = {}
        self._records: dict[tuple[str, str], Work] = {}
        """By a service's name and any name of the work."""
        self._listed_ids: dict[str, Ids] = {}
        """A list may have joined a preprint to its article by their title, which no record does."""

    async def search(self, words: Sequence[str], wanted: int) -> Found:
        query = Query(" ".join(words))
        return await self._listed(tuple(words), lambda page, one: one.search(words, page), wanted, query)

    async def linked(self, work: Work, direction: Direction, wanted: int) -> Found:
        key = work.name, direction, None
        return await self._listed(key, lambda page, one: one.linked(work.ids, direction, page), wanted)

    async def find(self, name: str) -> Found:
        """The work as all the services know it, or no work."""
        found, ids = Found(), self._listed_ids.get(name) or ids_of(name)
        records: dict[str, Work] = {}

        async def ask(service: Service) -> Page:
            seen = (self._records.get((service.terms.name, each)) for each in names(ids))
            record = next(filter(None, seen), None) or await service.find(ids)
            return Page([record] if record and not contradict(record.ids, ids) else [])

        for _ in range(_ROUNDS):
            unasked = [one for one in self.services if one.terms.name not in records]
            for page in await self._ask_all(unasked, tuple(names(ids)), ask, found):
                records |= {record.services[0]: record for record in page.works}
            if not records:
                break
            found.works = [merged(records[s.terms.name] for s in self.services if s.terms.name in records)]
            if (learnt := found.works[0].ids | ids) == ids:
                break
            ids = learnt
        found.works = [msgspec.structs.replace(work, ids=ids) for work in found.works]
        return found

    async def _listed(
        self,
        key: object,
        ask: Callable[[int, Service], Awaitable[Page]],
        wanted: int,
        query: Query | None = None,
    ) -> Found:
        """At least `wanted` works, if there are that many. A later page's works come after all others."""
        found, services = Found(), list(self.services)
        ranked: list[tuple[int, int, Work]] = []
        """Each record with its page, and its place on that page."""
        for number in range(1, LAST_PAGE + 1):
            pages = await self._ask_all(services, (key, number), partial(ask, number), found)
            ranked += [(number, at, work) for page in pages for at, work in enumerate(page.works)]
            services = [service for service, page in zip(services, pages, strict=True) if page.more]
            found.works = _in_order(ranked, query)
            if not services or len(found.works) >= wanted:
                found.more = bool(services) and number < LAST_PAGE
                break
        self._listed_ids |= {
            work.name: self._listed_ids.get(work.name, {}) | work.ids for work in found.works
        }
        return found

    async def _ask_all(
        self,
        services: Sequence[Service],
        key: object,
        ask: Callable[[Service], Awaitable[Page]],
        found: Found,
    ) -> list[Page]:
        async def answer(service: Service) -> Page:
            name = service.terms.name
            if (name, key) not in self._pages and name not in found.failures:
                try:
                    self._pages[name, key] = self._kept(name, await ask(service))
                except (WebError, Denied) as error:
                    found.failures[name] = str(error)
            return self._pages.get((name, key), Page())

        return await all_settled(map(answer, services))

    def _kept(self, service: str, page: Page) -> Page:
        """A work with no identifier could be neither read nor followed."""
        works = [msgspec.structs.replace(work, services=(service,)) for work in page.works if work.ids]
        records = (work for work in works if not work.is_mention)
        self._records |= {(service, name): work for work in records for name in names(work.ids)}
        return Page(works, page.more)


def _in_order(ranked: list[tuple[int, int, Work]], query: Query | None) -> list[Work]:
    """Page by page. In one, a work gains by each service that ranks it high, and by the query's words.

    The words count because Crossref lists whatever has any one of them.
    """
    rows = []
    for places in grouped(work for _, _, work in ranked):
        page = ranked[places[0]][0]
        first = [ranked[place] for place in places if ranked[place][0] == page]
        score = sum(1 / (_RANK_DAMPING + at) for _, at, _ in first)
        if query and query.terms:
            text = " ".join(f"{work.reference.title} {work.abstract}" for _, _, work in first)
            score += len(query.held_by(text)) / len(query.terms)
        rows.append((page, -score, merged(ranked[place][2] for place in places)))
    return [work for _, _, work in sorted(rows, key=lambda row: row[:2])]
