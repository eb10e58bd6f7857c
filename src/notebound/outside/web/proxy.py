"""The browser's only way out: a SOCKS5 proxy (RFC 1928) on loopback that asks the gate at each connection.

Intercepting requests in the browser would miss redirects, workers and WebSockets, and would leave the
browser to resolve names again by itself.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from ipaddress import ip_address

import httpx2

from notebound.base.config import network
from notebound.errors import NoteboundError
from notebound.gate.network import NetworkGate, Url
from notebound.outside.web.client import SECONDS_AN_ADDRESS, Limits, WebError
from notebound.outside.web.routes import route

_NO_LOGIN = b"\x05\x00"
_CONNECT = b"\x05\x01\x00"
_GRANTED = b"\x05\x00\x00\x01" + bytes(6)
_REFUSED = b"\x05\x02\x00\x01" + bytes(6)
_ADDRESS_BYTES = {1: 4, 4: 16}
_Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Proxy:
    """Serves one page."""

    def __init__(self, gate: NetworkGate, limits: Limits) -> None:
        self.failures: dict[tuple[str, int], NoteboundError] = {}
        """Why each host and port was not connected to."""
        self.carried = 0
        self._gate = gate
        self._limits = limits
        self._serving: list[asyncio.Task[None]] = []

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[str]:
        """Gives the proxy's URL."""
        server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        try:
            yield f"socks5://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        finally:
            server.close()
            for task in self._serving:
                task.cancel()
            await asyncio.gather(*self._serving, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._serve(reader, writer))
        task.add_done_callback(lambda _: writer.close())
        self._serving.append(task)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        host, port = await _destination(reader, writer)
        try:
            far_reader, far_writer = await self._connect(host, port)
        except NoteboundError as failure:
            self.failures[host, port] = failure
            writer.write(_REFUSED)
            return
        writer.write(_GRANTED)
        await asyncio.gather(self._copy(reader, far_writer), self._copy(far_reader, writer))

    async def _connect(self, host: str, port: int) -> _Connection:
        try:
            # A tunnel does not tell what it will carry, so the port stands for the scheme.
            way = await route(self._gate, Url("http" if port == 80 else "https", host, port, "/"))
            if isinstance(way, network.Proxy):
                return await _tunnel(way, host, port)
            *earlier, last = way
            for address in earlier:
                with suppress(OSError):
                    return await asyncio.wait_for(asyncio.open_connection(address, port), SECONDS_AN_ADDRESS)
            return await asyncio.open_connection(last, port)
        except OSError as error:
            raise WebError(f"{host} cannot be reached ({error}). Check the name and the network.") from error

    async def _copy(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError):
            while self.carried <= self._limits.size and (chunk := await reader.read(2**16)):
                self.carried += len(chunk)
                writer.write(chunk)
                await writer.drain()


async def _tunnel(proxy: network.Proxy, host: str, port: int) -> _Connection:
    import python_socks
    from python_socks.async_.asyncio import Proxy as Upstream

    address = httpx2.URL(proxy.url)
    if address.scheme == "https":
        raise WebError(f"The browser cannot speak TLS to {proxy}. Give its http:// address, or use --web.")
    kind, usual = (
        (python_socks.ProxyType.HTTP, 80)
        if address.scheme == "http"
        else (python_socks.ProxyType.SOCKS5, 1080)
    )
    upstream = Upstream(
        kind, address.host, address.port or usual, address.username, address.password, rdns=True
    )
    try:
        return await asyncio.open_connection(sock=await upstream.connect(host, port))
    except (OSError, python_socks.ProxyError, python_socks.ProxyTimeoutError) as error:
        raise WebError(f"{host} cannot be reached ({error}). Check {proxy}.") from error


async def _destination(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> tuple[str, int]:
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(_NO_LOGIN)
    if await reader.readexactly(3) != _CONNECT:
        raise ConnectionError("Only TCP connections are made.")
    [kind] = await reader.readexactly(1)
    if kind in _ADDRESS_BYTES:
        host = str(ip_address(await reader.readexactly(_ADDRESS_BYTES[kind])))
    else:
        [length] = await reader.readexactly(1)
        host = (await reader.readexactly(length)).decode()
    return host.strip("[]"), int.from_bytes(await reader.readexactly(2))
