"""Searching the web and the Hugging Face Hub."""

import os
from dataclasses import dataclass

from notebound.context.tokens import shortened
from notebound.errors import AccountError
from notebound.gate import Denied
from notebound.gate.network import NetworkGate, Url
from notebound.outside.web import services
from notebound.outside.web.client import Client, WebError
from notebound.outside.web.services import Brave, Hub, HubKind, Result, Results, Searxng
from notebound.session.events import Stopped
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, Postponed, ToolFailure

_MOST_TOKENS = 2500
_FOOTER_TOKENS = 45
_TITLE_TOKENS = 30
_SNIPPET_TOKENS = (90, 40, 0)
"""Snippets are shortened, and then left out, before any result is."""


@dataclass(frozen=True)
class Searcher:
    client: Client

    async def web_search(self, run_context: RunContext, query: str, page: int = 1) -> Output:
        """Search the web. To quote a result, web_fetch it first."""
        _check(query, page)
        try:
            found = await self._service(run_context).search(query, page)
        except (WebError, AccountError) as error:
            if run_context.resources.window.frame.configured.prompted:
                raise
            # A keyless model has no other way to go on, and nothing was searched, so it is not "not found".
            raise Postponed(Stopped("error", str(error), isinstance(error, AccountError))) from error
        allowed = [result for result in found.results if self._may_fetch(result.url)]
        barred = len(found.results) - len(allowed)
        remark = f"[{barred} on hosts that are not allowed.]" if barred else ""
        return _listed(run_context, Results(allowed, found.more), page, remark)

    async def hf_search(
        self, run_context: RunContext, query: str, kind: HubKind = "models", page: int = 1
    ) -> Output:
        """Find Hugging Face models, datasets or spaces by a part of their name."""
        _check(query, page)
        token = (run_context.resources.session.secrets.get("HF_TOKEN") or "").strip()
        hub = Hub(self.client, os.environ.get("HF_ENDPOINT") or services.HUB_URL, token)
        return _listed(run_context, await hub.search(query, kind, page), page)

    def _service(self, run_context: RunContext) -> Searxng | Brave:
        settings = run_context.resources.settings
        if url := settings.get("searxng_url", str, ""):
            return Searxng(self._client_for(url), url)
        if key := run_context.get_secret(services.BRAVE_KEY):
            url = settings.get("brave_url", str, services.BRAVE_URL)
            return Brave(self._client_for(url), url, key.strip())
        raise ToolFailure(
            "No search service is set up. The user can run `notebound set searxng_url URL`, or "
            f"`notebound set --secret {services.BRAVE_KEY}`, or give the URLs to read."
        )

    def _client_for(self, service: str) -> Client:
        """The user chose the service, so it may be private. It cannot redirect to any other host."""
        return Client(NetworkGate([Url.parse(service).authority]), self.client.limits)

    def _may_fetch(self, url: str) -> bool:
        try:
            self.client.gate.check_url(url)
        except Denied:
            return False
        return True


def _check(query: str, page: int) -> None:
    if not query.strip():
        raise ToolFailure("The query is empty. Give a few words.")
    if not 1 <= page <= services.LAST_PAGE:
        raise ToolFailure(f"page runs from 1 to {services.LAST_PAGE}. Try other words instead.")


def _listed(run_context: RunContext, found: Results, page: int, remark: str = "") -> Output:
    shown = _fitting(run_context, found.results)
    more = found.more and page < services.LAST_PAGE
    lines = [*map(_entry, shown), remark] if shown else ["Nothing found.", remark]
    if cut := len(found.results) - len(shown):
        lines.append(f"[{cut} more did not fit.]")
    if more:
        lines.append(f"[More: page={page + 1}]")
    return Output("\n".join(filter(None, lines)), Results(shown, more), leads=tuple(r.url for r in shown))


def _fitting(run_context: RunContext, results: list[Result]) -> list[Result]:
    count, room = run_context.count, min(run_context.allowance, _MOST_TOKENS) - _FOOTER_TOKENS
    for tokens in _SNIPPET_TOKENS:
        shown = [
            Result(
                r.url,
                shortened(r.title, _TITLE_TOKENS, count),
                shortened(r.snippet, tokens, count) if tokens else "",
                r.downloads,
            )
            for r in results
        ]
        sizes = [count(_entry(result)) + 1 for result in shown]
        if sum(sizes) <= room:
            return shown
    while len(shown) > 1 and sum(sizes[: len(shown)]) > room:
        shown.pop()
    return shown


def _entry(result: Result) -> str:
    return f"{result.url} {result.title}".rstrip() + (f"\n  {result.snippet}" if result.snippet else "")
