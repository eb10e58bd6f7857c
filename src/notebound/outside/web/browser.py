"""Pages as the system's Chromium shows them, after their scripts have run."""

import asyncio
import os
import shutil
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING

import httpx2

from notebound.errors import NoteboundError, UsageError, missing_extra
from notebound.gate import Denied
from notebound.gate.network import Url
from notebound.outside.web.client import Client, Response, WebError
from notebound.outside.web.pages import is_html
from notebound.outside.web.proxy import Proxy

if TYPE_CHECKING:
    from playwright import async_api as playwright

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
_ARGUMENTS = [
    # A page's names are resolved by its proxy. With no names of its own, Chromium cannot call home.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--no-proxy-server",
    # Autofill would describe each page's forms to Google, through the page's own proxy.
    "--autofill-server-url=data:,",
    # UDP would go round the proxy.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--blink-settings=imagesEnabled=false",
]
_SETTLING_SECONDS = 5
"""A page that keeps polling is never idle, and is read as it stands after this long."""


def find_chromium(configured: str = "") -> str:
    if not find_spec("playwright"):
        raise missing_extra("The browser workspace", "browser")
    found = next(filter(None, map(shutil.which, [configured] if configured else _PROGRAMS)), None)
    if found is None:
        raise UsageError(
            f"The browser workspace needs Chromium, and {configured or 'it'} was not found. "
            "Install it, or name the program with `notebound set chromium PATH`."
        )
    return found


@dataclass(frozen=True)
class Rendered:
    response: Response
    refused: tuple[str, ...] = ()
    """The hosts that the page asked for, and the gate refused."""


class Browser:
    """Starts at the first page. Each page has a new profile and a proxy of its own."""

    def __init__(self, program: str, client: Client, *, sandbox: bool = True) -> None:
        self._program = program
        self._client = client
        # Chromium refuses to start its sandbox as root.
        self._sandbox = sandbox and not (hasattr(os, "geteuid") and os.geteuid() == 0)
        self._running: playwright.Browser | None = None
        self._starting = asyncio.Lock()
        self._stack = AsyncExitStack()

    async def get(self, url: str) -> Rendered:
        """What is not a web page, such as a PDF, is downloaded as it would be without a browser."""
        gate, limits = self._client.gate, self._client.limits
        first = gate.check_url(url)
        browser = await self._started()
        proxy = Proxy(gate, limits)
        async with AsyncExitStack() as stack:
            server = await stack.enter_async_context(proxy.listening())
            # Without "<-loopback>", Chromium reaches loopback and link-local addresses directly.
            context = await browser.new_context(
                proxy={"server": server, "bypass": "<-loopback>"},
                accept_downloads=False,
                service_workers="block",
            )
            stack.push_async_callback(context.close)
            async with limits.timed(first.authority):
                response = await _Visit(await context.new_page(), proxy, self._client).render(first)
        refused = [host for (host, _), why in proxy.failures.items() if isinstance(why, Denied)]
        return Rendered(response or await self._client.get(url), tuple(dict.fromkeys(refused)))

    async def aclose(self) -> None:
        await self._stack.aclose()

    async def _started(self) -> "playwright.Browser":
        from playwright.async_api import Error, async_playwright

        async with self._starting:
            if self._running is None or not self._running.is_connected():
                await self._stack.aclose()
                driver = await self._stack.enter_async_context(async_playwright())
                try:
                    self._running = await driver.chromium.launch(
                        executable_path=self._program,
                        args=_ARGUMENTS,
                        chromium_sandbox=self._sandbox,
                        handle_sigint=False,
                    )
                except Error as error:
                    advice = "Check that it runs."
                    if self._sandbox:
                        advice += " Where its sandbox cannot work: `notebound set chromium_sandbox false`."
                    raise WebError(f"{self._program} did not start: {_reason(error)}. {advice}") from error
                self._stack.push_async_callback(self._running.close)
            return self._running


class _Visit:
    """Follows the main frame, which redirects and scripts may send on from page to page."""

    def __init__(self, page: "playwright.Page", proxy: Proxy, client: Client) -> None:
        self._page = page
        self._proxy = proxy
        self._client = client
        self._requests: list[playwright.Request] = []
        page.on("request", self._see)

    async def render(self, first: Url) -> Response | None:
        """None when the URL leads to a file."""
        from playwright.async_api import Error

        try:
            await self._page.goto(str(first), wait_until="domcontentloaded", timeout=0)
            with suppress(Error):
                await self._page.wait_for_load_state("networkidle", timeout=_SETTLING_SECONDS * 1000)
            return await self._shown()
        except Error as error:
            if "Download is starting" in error.message:
                return None
            raise self._failure(_reason(error)) from error
        finally:
            self._client.limits.check_size(self._proxy.carried, f"What {first.authority} loads")

    async def _shown(self) -> Response | None:
        limits = self._client.limits
        if len(self._requests) > limits.redirects + 1:
            raise WebError(f"The page redirects more than {limits.redirects} times.")
        reply = await self._requests[-1].response()
        if reply is None or not self._page.url.startswith(("http://", "https://")):
            raise self._failure(self._requests[-1].failure or "it left the web")
        if not is_html(reply.headers.get("content-type", "")):
            return None
        url = self._client.gate.check_url(self._page.url)
        body = (await self._page.content()).encode("utf-8", "replace")
        limits.check_size(len(body), f"The page of {url.authority}")
        return Response(url, reply.status, httpx2.Headers({"content-type": "text/html; charset=utf-8"}), body)

    def _see(self, request: "playwright.Request") -> None:
        from playwright.async_api import Error

        with suppress(Error):  # A new window's first request has no frame yet.
            if request.is_navigation_request() and request.frame == self._page.main_frame:
                self._requests.append(request)

    def _failure(self, reason: str) -> NoteboundError:
        """Chromium knows only that its proxy said no. The proxy knows why."""
        last = Url.parse(self._requests[-1].url) if self._requests else None
        known = self._proxy.failures.get((last.host, last.port)) if last else None
        if "ERR_CERT_AUTHORITY" in reason:
            reason += (
                ". Chromium trusts the authorities in its own store, not SSL_CERT_FILE. Add yours there."
            )
        return known or WebError(f"The browser could not show the page: {reason}")


def _reason(error: Exception) -> str:
    return str(error).partition("\n")[0].partition(": ")[2]
