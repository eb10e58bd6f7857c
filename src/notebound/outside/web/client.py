"""HTTP through the gate. Each hop is judged anew, and goes to an address that was judged, or to a proxy."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urljoin

import httpx2

from notebound.base.config.network import Proxy, remedy, transport_for, untrusted
from notebound.base.system.threads import in_thread
from notebound.errors import NoteboundError
from notebound.gate import Denied
from notebound.gate.network import NetworkGate, Url
from notebound.outside.web.routes import route

SECONDS_AN_ADDRESS = 5.0
"""How long to try one address of a host while it has others."""
_HEADERS = {"User-Agent": "notebound", "Accept": "*/*", "Accept-Encoding": "gzip, deflate"}


class WebError(NoteboundError):
    """A page or a service could not be reached, or gave no usable reply."""


@dataclass(frozen=True)
class Limits:
    size: int = 50_000_000
    """In bytes, after decompression."""
    seconds: float = 60
    redirects: int = 10

    def check_size(self, size: int, what: object) -> None:
        if size > self.size:
            raise WebError(f"{what} is over the limit of {self.size / 1e6:g} MB. Try another source.")

    @asynccontextmanager
    async def timed(self, what: object) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self.seconds):
                yield
        except TimeoutError:
            raise WebError(f"{what} took more than {self.seconds:g} seconds. Try again later.") from None


@dataclass(frozen=True)
class Response:
    url: Url
    """Where the redirects ended."""
    status: int
    headers: httpx2.Headers
    body: bytes

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks to be left alone, which it gives as a number or as a date."""
        given = self.headers.get("retry-after", "").strip()
        if given.isdecimal():
            return float(given)
        date = parsedate_tz(given)
        return max(mktime_tz(date) - time.time(), 0) if date else None


@dataclass(frozen=True)
class Client:
    gate: NetworkGate
    limits: Limits

    async def get(self, url: str, headers: Mapping[str, str] | None = None) -> Response:
        """The reply, whatever its status. `headers` may hold a key, so they go to this origin only."""
        first = self.gate.check_url(url)
        async with self.limits.timed(first.authority):
            outcome = await self._hop(first, headers or {})
            for _ in range(self.limits.redirects):
                if isinstance(outcome, Response):
                    break
                try:
                    here = self.gate.check_url(outcome)
                    at_home = (here.scheme, here.authority) == (first.scheme, first.authority)
                    outcome = await self._hop(here, headers if headers and at_home else {})
                except Denied as refusal:
                    raise Denied(f"{first.authority} redirects elsewhere. {refusal}") from refusal
        if not isinstance(outcome, Response):
            raise WebError(f"{first.authority} redirects more than {self.limits.redirects} times.")
        return outcome

    async def _hop(self, url: Url, headers: Mapping[str, str]) -> Response | str:
        """The reply, or the URL that it redirects to."""
        try:
            way = await route(self.gate, url)
        except OSError as error:
            raise WebError(
                f"{url.host} cannot be found ({error}). Check the name and the network."
            ) from error
        try:
            # A pool is keyed by address, so a shared one could give this host another's TLS connection.
            proxied = isinstance(way, Proxy)
            async with await in_thread(lambda: transport_for(str(url), direct=not proxied)) as transport:
                addresses = [url.host] if isinstance(way, Proxy) else way
                response = await _send(transport, url, addresses, headers)
                if response.status_code == 407 and proxied:
                    raise httpx2.ProxyError("407 Proxy Authentication Required")
                if response.has_redirect_location:
                    return urljoin(str(url), response.headers["location"])
                body = bytearray()
                async for chunk in response.aiter_bytes():
                    body += chunk
                    self.limits.check_size(len(body), f"The reply of {url.authority}")
                return Response(url, response.status_code, response.headers, bytes(body))
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
            cure = remedy(error, str(url)) if proxied or untrusted(error) else None
            said = f"The request to {url.authority} failed: {str(error) or repr(error)}"
            raise WebError(f"{said}. {cure}" if cure else said) from error


async def _send(
    transport: httpx2.AsyncHTTPTransport, url: Url, addresses: list[str], headers: Mapping[str, str]
) -> httpx2.Response:
    address, *others = addresses
    request = httpx2.Request(
        "GET",
        httpx2.URL(scheme=url.scheme, host=address, port=url.port, raw_path=url.target.encode()),
        headers={**_HEADERS, **headers, "Host": url.authority},
        extensions={"timeout": {"connect": SECONDS_AN_ADDRESS if others else None}}
        | ({} if address == url.host else {"sni_hostname": url.host}),
    )
    try:
        return await transport.handle_async_request(request)
    except (httpx2.ConnectError, httpx2.ConnectTimeout):
        if not others:
            raise
    return await _send(transport, url, others, headers)
