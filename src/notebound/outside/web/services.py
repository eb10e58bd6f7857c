"""Search services: SearXNG, Brave Search and the Hugging Face Hub."""

import asyncio
import html
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeVar
from urllib.parse import quote, urlencode, urljoin

import msgspec
from msgspec import Struct

from notebound.errors import AccountError
from notebound.gate import Denied
from notebound.gate.network import Url
from notebound.outside.web.client import Client, Response, WebError

T = TypeVar("T")
HubKind = Literal["models", "datasets", "spaces"]

BRAVE_URL = "https://api.search.brave.com/res/v1"
BRAVE_KEY = "BRAVE_API_KEY"
HUB_URL = "https://huggingface.co"
LAST_PAGE = 10
_PAGE_SIZE = 10
_RETRIES = 2
_LONGEST_WAIT = 10
_SEARXNG_HEADERS = {"Accept": "application/json, text/html;q=0.1", "Accept-Language": "*"}
"""Its limiter refuses a request that does not accept HTML, or names no language."""
_HIGHLIGHT = re.compile(r"</?(?:strong|b|em)>")


class Result(Struct, frozen=True, omit_defaults=True):
    url: str
    title: str
    snippet: str
    downloads: int = 0


class Results(Struct, frozen=True):
    results: list[Result]
    more: bool


class _Entry(Struct):
    """A result as SearXNG (`content`) or Brave (`description`) sends it."""

    url: str | None = None
    title: str | None = None
    content: str | None = None
    description: str | None = None


class _Infobox(Struct):
    """Wikipedia's engine, for one, answers with this and no result."""

    infobox: str | None = None
    id: str | None = None
    content: str | None = None
    urls: list[_Entry] | None = None

    @property
    def entry(self) -> _Entry:
        urls = [self.id, *(link.url for link in self.urls or ())]
        return _Entry(
            next((url for url in urls if url and url.startswith("http")), None), self.infobox, self.content
        )


class _SearxngReply(Struct):
    results: list[_Entry]
    infoboxes: list[_Infobox] = []
    unresponsive_engines: list[list[Any]] = []


class _BraveQuery(Struct):
    more_results_available: bool | None = None


class _BraveSection(Struct):
    results: list[_Entry] = []


class _BraveReply(Struct):
    type: Literal["search"]
    query: _BraveQuery | None = None
    web: _BraveSection | None = None


class _Repository(Struct):
    id: str
    pipeline_tag: str | None = None
    sdk: str | None = None
    downloads: int | None = None
    likes: int | None = None
    tags: list[str] = []


@dataclass(frozen=True)
class Searxng:
    client: Client
    url: str

    async def search(self, query: str, page: int) -> Results:
        parameters = urlencode({"q": query, "format": "json", "pageno": page})
        url = f"{self.url.rstrip('/').removesuffix('/search')}/search?{parameters}"
        response = await _ask(self.client, url, _SEARXNG_HEADERS)
        if response.status == 429:
            raise WebError(
                "SearXNG answered 429: its rate limit or quota is used up. Its limiter allows four JSON "
                "searches an hour, unless this machine is under pass_ip in its limiter.toml."
            )
        if response.status == 403:
            raise WebError("SearXNG answered 403. Add json to search.formats in its settings.yml.")
        reply = _decoded(response, _SearxngReply, "SearXNG")
        found = _results([*(box.entry for box in reply.infoboxes), *reply.results])
        if not found and reply.unresponsive_engines:
            failures = "; ".join(": ".join(map(str, engine)) for engine in reply.unresponsive_engines)
            raise WebError(f"SearXNG found nothing, and these engines failed: {failures}. Try again later.")
        return Results(found, more=bool(reply.results))


@dataclass(frozen=True)
class Brave:
    client: Client
    url: str
    key: str

    async def search(self, query: str, page: int) -> Results:
        # Brave refuses a query of over 50 words or 400 characters, and counts its offset in pages.
        words = " ".join(query.split()[:50])[:400]
        parameters = urlencode({"q": words, "count": _PAGE_SIZE, "offset": page - 1})
        url = f"{self.url.rstrip('/')}/web/search?{parameters}"
        response = await _ask(self.client, url, {"X-Subscription-Token": self.key})
        if response.status in (401, 403) or (response.status == 422 and b"TOKEN" in response.body):
            raise AccountError(f"Brave Search refused the key. Check {BRAVE_KEY}.")
        reply = _decoded(response, _BraveReply, "Brave Search")
        more = bool(reply.query and reply.query.more_results_available)
        return Results(_results(reply.web.results if reply.web else []), more)


@dataclass(frozen=True)
class Hub:
    client: Client
    url: str
    token: str | None = None

    async def search(self, query: str, kind: HubKind, page: int) -> Results:
        """The Hub's pages are chained by a cursor, so a later page is reached through those before it."""
        base = self.url.rstrip("/")
        order = "likes" if kind == "spaces" else "downloads"
        parameters = urlencode({"search": query, "sort": order, "direction": -1, "limit": _PAGE_SIZE})
        following: str | None = f"{base}/api/{kind}?{parameters}"
        for _ in range(page):
            if following is None:
                return Results([], more=False)
            at_home = self.token and following.startswith(f"{base}/")
            signed = {"Authorization": f"Bearer {self.token}"} if at_home else {}
            response = await _ask(self.client, following, signed)
            repositories = _decoded(response, list[_Repository], "The Hugging Face Hub")
            link = re.search(r'<([^>]+)>;\s*rel="?next', response.headers.get("link", ""))
            following = urljoin(str(response.url), link[1]) if link else None
        root = base if kind == "models" else f"{base}/{kind}"
        found = [
            Result(f"{root}/{quote(each.id)}", each.id, _facts(each), each.downloads or 0)
            for each in repositories
        ]
        return Results(found, more=following is not None)


async def _ask(client: Client, url: str, headers: Mapping[str, str] | None = None) -> Response:
    """Waits out a short rate limit, which several searches in one step can run into."""
    sent = {"Accept": "application/json", **(headers or {})}
    for _ in range(_RETRIES):
        response = await client.get(url, sent)
        wait = 1 if response.retry_after is None else response.retry_after
        if response.status != 429 or wait > _LONGEST_WAIT:
            return response
        await asyncio.sleep(wait)
    return await client.get(url, sent)


def _decoded(response: Response, kind: type[T], service: str) -> T:
    if response.status == 429:
        raise WebError(f"{service} answered 429: its rate limit or quota is used up. Try again later.")
    if response.status != 200:
        advice = "Try again later." if response.status >= 500 else "Check the query and the service's URL."
        raise WebError(f"{service} answered {response.status}. {advice}")
    try:
        return msgspec.json.decode(response.body, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise WebError(f"{service} gave no search results ({error}). Check the service's URL.") from error


def _results(entries: list[_Entry]) -> list[Result]:
    """Each page once, and only what could be fetched: SearXNG also lists magnet links and the like."""
    found: dict[str, Result] = {}
    for entry in entries:
        with suppress(Denied):
            url = str(Url.parse(entry.url or ""))
            found.setdefault(
                url, Result(url, _plain(entry.title), _plain(entry.content or entry.description))
            )
    return list(found.values())


def _plain(text: str | None) -> str:
    return " ".join(html.unescape(_HIGHLIGHT.sub("", text or "")).split())


def _facts(repository: _Repository) -> str:
    counts = {"downloads": repository.downloads, "likes": repository.likes}
    facts = [repository.pipeline_tag, repository.sdk]
    facts += [f"{count} {what}" for what, count in counts.items() if count is not None]
    facts += [tag for tag in repository.tags if tag.startswith("license:")]
    return ", ".join(filter(None, facts))
