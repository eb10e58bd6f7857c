"""Asking one service at the pace that it sets, and saying why it did not answer."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlencode

import msgspec
from filelock import FileLock, Timeout

from notebound.base.config import home
from notebound.documents.library.records import short_hash
from notebound.gate import Gate
from notebound.outside.web.client import Client, Response, WebError

T = TypeVar("T")

BACKOFF = (1.0, 2.0)
"""The seconds before each further try, where the service names no time."""
_LONGEST_WAIT = 15
_LONGEST_REST = 24 * 3600
_SECONDS_LEFT_ALONE = 60
_PASSING = (429, 500, 502, 503, 504)
_MALFORMED = (msgspec.DecodeError, UnicodeError, RecursionError)


class _Complaint(msgspec.Struct):
    message: str | None = None
    error: str | None = None


@dataclass
class Endpoint:
    """Requests go one at a time and `pause` seconds apart, across all the user's runs and processes."""

    client: Client
    url: str
    pause: float = 0
    headers: Mapping[str, str] = field(default_factory=dict)
    """They hold the key, if there is one."""
    key_name: str = ""
    allowance: str = ""
    """Names a limit of their own that these requests count against."""
    _down: tuple[float, str] = (0, "")
    """Until when it is not asked again, and why. Otherwise each call would wait for it anew."""

    async def get(self, path: str, **parameters: object) -> Response:
        """A reply that is no passing fault. Raises `WebError` or `Denied`."""
        url = self.url.rstrip("/") + path + (f"?{urlencode(parameters)}" if parameters else "")
        self.client.gate.check_url(url)
        async with self._turn() as clock:
            if time.monotonic() < self._down[0]:
                raise WebError(self._down[1])
            try:
                return await self._patiently(url, clock)
            except WebError as error:
                self._down = time.monotonic() + _SECONDS_LEFT_ALONE, str(error)
                raise

    async def json(self, kind: type[T], path: str, **parameters: object) -> T:
        return self._decoded(await self.get(path, **parameters), kind)

    async def record(self, kind: type[T], path: str, **parameters: object) -> T | None:
        """None for a work that the service does not know."""
        response = await self.get(path, **parameters)
        return None if response.status == 404 else self._decoded(response, kind)

    def refusal(self, response: Response) -> WebError:
        said = ""
        with suppress(*_MALFORMED):
            complaint = msgspec.json.decode(response.body, type=_Complaint)
            said = " ".join((complaint.message or complaint.error or "").split())
        for header in self.headers.values():  # Before it is cut, or half a key would get through.
            said = said.replace(header.split()[-1], "the key")
        advice = " Try again later." if response.status in _PASSING else ""
        if self.headers and response.status in (401, 403):
            advice = f" Check {self.key_name}."
        elif response.status in (401, 403, 409, 429):
            advice = self._key_advice or advice
        return WebError(f"It answered {response.status}{f' ({said[:160]})' if said else ''}.{advice}")

    @property
    def _key_advice(self) -> str:
        may_have_one = self.key_name and not self.headers
        return f" A free key raises its limit: notebound set --secret {self.key_name}" if may_have_one else ""

    def _decoded(self, response: Response, kind: type[T]) -> T:
        if response.status != 200:
            raise self.refusal(response)
        try:
            return msgspec.json.decode(response.body, type=kind)
        except _MALFORMED as error:
            raise WebError(f"Its reply is not what its API documents ({error}). Check its URL.") from error

    async def _patiently(self, url: str, clock: Path) -> Response:
        for backoff in (*BACKOFF, 0):
            wait = _due(clock) - time.time()
            if wait > _LONGEST_WAIT:
                until = time.strftime("%H:%M:%S", time.localtime(_due(clock)))
                raise WebError(
                    f"Its rate limit is used up, and it asks for no request until {until}.{self._key_advice}"
                )
            await asyncio.sleep(wait)
            rest = self.pause
            try:
                response = await self.client.get(url, self.headers)
                rest = max(rest, _advertised_pause(response))
                if response.status not in _PASSING:
                    return response
                rest = max(rest, backoff if response.retry_after is None else response.retry_after)
            finally:
                Gate(write=[clock]).replace(clock, str(time.time() + min(rest, _LONGEST_REST)).encode())
        raise self.refusal(response)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[Path]:
        """Gives the file that says when the next request is due. A key has a limit of its own."""
        clock = (
            home.cache_folder() / "pace" / short_hash(repr((self.url, dict(self.headers), self.allowance)))
        )
        lock = FileLock(clock.with_suffix(".lock"), blocking=False)
        while not lock.is_locked:
            try:
                lock.acquire()
            except Timeout:
                await asyncio.sleep(0.02)
        try:
            yield clock
        finally:
            lock.release()


def _due(clock: Path) -> float:
    try:
        return float(clock.read_bytes())
    except (FileNotFoundError, ValueError):
        return 0


def _advertised_pause(response: Response) -> float:
    """Crossref names its present limit in each reply, as so many requests in so many seconds."""
    limit = response.headers.get("x-rate-limit-limit", "")
    seconds = response.headers.get("x-rate-limit-interval", "").removesuffix("s")
    return int(seconds) / max(int(limit), 1) if limit.isdecimal() and seconds.isdecimal() else 0
