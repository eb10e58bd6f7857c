"""arXiv: preprints, each with its PDF. It knows no citations, and answers in Atom, errors too."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, ParseError

from notebound.documents.readers.archive import parse_xml
from notebound.documents.text.reference import Author, Reference
from notebound.errors import Unreadable
from notebound.outside.scholar.identifiers import Ids, known
from notebound.outside.scholar.services.protocol import PAGE_SIZE, Direction, Page, Service, Terms
from notebound.outside.scholar.works import Copy, Work
from notebound.outside.web.client import WebError

_WITHDRAWN = re.compile(
    r"(?i)^\W*(?:withdrawn|retracted)\b|\bwe (?:have )?(?:withdraw|retract)"
    r"|\b(?:paper|article|manuscript|submission|preprint|work|draft|version) "
    r"(?:has been|is being|is|was) (?:withdrawn|retracted)\b"
)
"""The API has no field for a withdrawal. The authors' comment or the abstract says it."""


class Arxiv(Service):
    terms = Terms("arXiv", "arxiv_url", "https://export.arxiv.org/api", pause=3, knows_retractions=("arxiv",))

    async def search(self, words: Sequence[str], page: int) -> Page:
        query, start = " AND ".join(f"all:{word}" for word in words), (page - 1) * PAGE_SIZE
        feed = await self._feed(search_query=query, start=start, max_results=PAGE_SIZE, sortBy="relevance")
        total = _text(feed, "totalResults")
        works = [*map(_work, feed.iterfind("entry"))]
        return Page(works, total.isdecimal() and float(total) > page * PAGE_SIZE)

    async def find(self, ids: Ids) -> Work | None:
        if "arxiv" not in ids:
            return None
        feed = await self._feed(id_list=ids["arxiv"])
        return next((work for work in map(_work, feed.iterfind("entry")) if work.ids), None)

    async def linked(self, ids: Ids, direction: Direction, page: int) -> Page:
        return Page()

    async def _feed(self, **parameters: object) -> Element:
        response = await self.endpoint.get("/query", **parameters)
        try:
            feed = parse_xml(response.body)
        except (ParseError, Unreadable, LookupError, ValueError):  # The last two are for its encoding.
            feed = Element("")
        if "/api/errors" in _text(feed, "entry/id"):
            raise WebError(f"It refused the request: {_text(feed, 'entry/summary')[:160]}.")
        if response.status != 200:
            raise self.endpoint.refusal(response)
        if feed.tag != "feed":
            raise WebError("Its reply is no Atom feed. Try again later, or check its URL.")
        return feed


def _work(entry: Element) -> Work:
    year, abstract = _text(entry, "published")[:4], _text(entry, "summary")
    names = (_text(author, "name") for author in entry.iterfind("author"))
    reference = Reference(
        _text(entry, "title"),
        tuple(Author.parse(name) for name in names if any(map(str.isalpha, name))),
        int(year) if year.isdecimal() else None,
        retracted=bool(
            _WITHDRAWN.search(_text(entry, "comment")) or _WITHDRAWN.match(abstract.removeprefix("This "))
        ),
    )
    copies = tuple(Copy(link.get("href", "")) for link in entry.iterfind("link[@title='pdf']"))
    ids = known(arxiv=_text(entry, "id"), doi=_text(entry, "doi").partition(" ")[0])
    return Work(ids, reference, abstract, copies)


def _text(parent: Element, path: str) -> str:
    return " ".join(parent.findtext(path, "").split())
