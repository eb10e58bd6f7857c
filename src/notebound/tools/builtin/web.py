"""The tools that `--web` and the browser workspace switch on."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial

from notebound.base.config.options import Options
from notebound.base.config.settings import Settings
from notebound.gate.network import NetworkGate
from notebound.outside.web.browser import Browser, find_chromium
from notebound.outside.web.client import Client, Limits
from notebound.tools.adapters.functions import function_tool
from notebound.tools.builtin.web_fetch import Fetcher
from notebound.tools.builtin.web_origins import permit_query
from notebound.tools.builtin.web_search import Searcher
from notebound.tools.tool import Tool, Toolset

_SEARCH_SECONDS = 20
# Each request, and the reading of each page, has its own time limit.
_web_tool = partial(function_tool, read_only=True, timeout=None)


def web_tools(options: Options) -> list[Tool | Toolset]:
    """Raises `UsageError` for a wrong host, or for a browser that is not installed."""
    chromium = find_chromium(Settings().get("chromium", str, "")) if options.browser else None
    return [WebTools(NetworkGate(options.allow_hosts), Limits(), chromium)]


@dataclass(frozen=True)
class WebTools:
    gate: NetworkGate
    limits: Limits
    chromium: str | None = None

    @asynccontextmanager
    async def open_tools(self) -> AsyncIterator[list[Tool]]:
        client = Client(self.gate, self.limits)
        brief = replace(self.limits, seconds=min(self.limits.seconds, _SEARCH_SECONDS))
        searcher = Searcher(Client(self.gate, brief))
        async with AsyncExitStack() as stack:
            browser = None
            if self.chromium:
                browser = Browser(
                    self.chromium, client, sandbox=Settings().get("chromium_sandbox", bool, True)
                )
                await stack.enter_async_context(aclosing(browser))
            fetcher = Fetcher(client, browser)
            # A page is quoted from its snapshot, and a snippet, which is not the page, is never quoted.
            yield [
                _web_tool(searcher.web_search, quotable=False, permit=permit_query),
                _web_tool(fetcher.web_fetch, quotable=False, permit=fetcher.permit),
                _web_tool(searcher.hf_search, permit=permit_query),
            ]
