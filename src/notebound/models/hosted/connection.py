"""Talking to one server through its SDK.

Bodies go in and come out as plain JSON. The SDK's typed methods cost more CPU than all the rest of a step,
and "compatible" servers stray from its types in ways that are mended after this.
"""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import httpx2
import msgspec

from notebound.base.config.network import remedy, untrusted
from notebound.models.hosted.endpoint import Endpoint
from notebound.models.hosted.failures import Failure, Unreachable, error_in, refusal
from notebound.models.hosted.sdks import open_sdk

_MOST_ERROR_BYTES = 1_000_000
_MOST_BYTES = 64_000_000
Watch = Callable[[Any], None]


class Connection:
    def __init__(self, endpoint: Endpoint, key: str | None) -> None:
        self._endpoint = endpoint
        sdk = open_sdk(endpoint, key or "no-key", _raise_refusal)
        self._client, self._options, self._broken = sdk.client, sdk.options, sdk.module.APIConnectionError
        self._base_url = endpoint.server.base_url  # The SDK is slow to join a path to it.

    async def close(self) -> None:
        await self._client.close()

    async def events(self, path: str, body: object, watch: Watch = lambda event: None) -> list[Any]:
        """The events of a streamed reply, or its one body where the server does not stream."""
        seconds = self._endpoint.entry.timeout
        try:
            async with asyncio.timeout(seconds) as clock:
                response = await self._post(path, msgspec.json.encode(body))
                try:
                    events = await _read(response, clock, seconds, watch)
                finally:
                    await response.aclose()
        except TimeoutError:
            raise Failure(f"it sent nothing for {seconds:g} seconds") from None
        except (self._broken, httpx2.HTTPError, OSError) as error:
            raise self._failure(error) from None
        if failure := next(filter(None, map(error_in, events)), None):
            raise failure
        return events

    async def ask(self, url: str, body: object = None, seconds: float = 5) -> Any:
        """The JSON at a URL that not every server has, or None."""
        try:
            async with asyncio.timeout(seconds):
                content = None if body is None else msgspec.json.encode(body)
                response = await self._send(self._base_url + url if url.startswith("/") else url, content)
                try:
                    return _decoded(await _whole(response, _MOST_BYTES, "reply"))
                finally:
                    await response.aclose()
        except (TimeoutError, Failure, self._broken, httpx2.HTTPError):
            return None

    def _failure(self, error: BaseException) -> Failure:
        cause = (error.__cause__ or error) if isinstance(error, self._broken) else error
        if isinstance(cause, Failure):
            return cause
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            lasting = untrusted(cause) or re.match(r"40[37]|.*password", str(cause))
            said = str(cause) or "connecting timed out"
            return Unreachable(said, remedy(cause, self._base_url), lasting=bool(lasting))
        return Failure(f"the connection broke: {str(cause) or type(cause).__name__}")

    async def _post(self, path: str, content: bytes) -> httpx2.Response:
        """llama-server closes a connection that it has offered to keep, so a dead one is no news."""
        try:
            return await self._send(self._base_url + path, content)
        except self._broken as error:
            if not isinstance(
                error.__cause__, httpx2.RemoteProtocolError | httpx2.ReadError | httpx2.WriteError
            ):
                raise
        return await self._send(self._base_url + path, content)

    async def _send(self, url: str, content: bytes | None) -> httpx2.Response:
        send = self._client.get if content is None else partial(self._client.post, content=content)
        response: httpx2.Response = await send(
            url, cast_to=httpx2.Response, stream=True, options=self._options
        )
        return response


async def _raise_refusal(response: httpx2.Response) -> None:
    """In place of the SDK, which reads an error's body to its end, however far away that is."""
    if not response.is_success:
        body = await _whole(response, _MOST_ERROR_BYTES, "error message")
        raise refusal(_decoded(body), response.status_code, response.headers)


async def _whole(response: httpx2.Response, most: int, what: str) -> bytearray:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        _check_size(len(body), most, what, 400 if response.is_success else response.status_code)
    return body


async def _read(response: httpx2.Response, clock: asyncio.Timeout, seconds: float, watch: Watch) -> list[Any]:
    """Each event winds the clock up again. A comment that only keeps the line open does not."""
    if "text/event-stream" not in response.headers.get("content-type", "").lower():
        return [_decoded(await _whole(response, _MOST_BYTES, "reply")) or "its reply was empty"]
    events: list[Any] = []
    stream, size = aiter(httpx2.EventSource(response, max_event_size=_MOST_BYTES)), 0
    async for event in stream:
        _check_size(size := size + len(event.data), _MOST_BYTES, "reply")
        if (data := event.data.strip()) == "[DONE]":
            await _drain(stream)
            return [*events, {"done": True}]
        if data:
            events.append(_decoded(data.encode()))
            watch(events[-1])
            clock.reschedule(asyncio.get_running_loop().time() + seconds)
    return events


def _check_size(size: int, most: int, what: str, status: int = 400) -> None:
    if size > most:
        raise Failure(f"its {what} is over the limit of {most / 1e6:g} MB", status)


async def _drain(stream: AsyncIterator[object]) -> None:
    """Read to the end, so that the connection can be used again, unless the server holds it open."""
    with suppress(TimeoutError, httpx2.HTTPError):
        async with asyncio.timeout(0.5):
            async for _ in stream:
                pass


def _decoded(content: bytes | bytearray) -> Any:
    try:
        return msgspec.json.decode(content)
    except (ValueError, RecursionError):
        text = content.decode("utf-8", "replace").strip()
    try:
        return json.loads(text)  # It takes half a character, which a stream's pieces may end in.
    except (ValueError, RecursionError):
        return text
