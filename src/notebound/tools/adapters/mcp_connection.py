"""The connection to one MCP server, over stdio, HTTP or SSE. A server that dies is started again."""

import asyncio
import logging
import os
import tempfile
from contextlib import AsyncExitStack
from typing import BinaryIO, cast

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.dispatcher import ProgressFnT
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError

from notebound.base.config.network import remedy, transport_for
from notebound.errors import NoteboundError
from notebound.session.masking import masked
from notebound.tools.adapters.mcp_entry import ServerEntry
from notebound.tools.adapters.mcp_limits import BOUNDED_UTF8, MOST_BYTES, bound_body, on_excess
from notebound.tools.adapters.mcp_signin import SignedIn
from notebound.tools.tool import DEFAULT_SECONDS, Arguments, ToolFailure

_MOST_PAGES = 100
_STDERR_BYTES = 1500

# With no handler, the SDK's tracebacks would be printed among the progress lines.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class Connection:
    """When a transport fails, the SDK cancels the task that opened it. So it gets a task of its own."""

    def __init__(self, name: str, entry: ServerEntry, secrets: set[str]) -> None:
        self.name = name
        self.entry = entry
        self.secrets = secrets
        has_own_token = "authorization" in map(str.lower, entry.headers)
        self.signed_in = SignedIn(name, entry.url, secrets) if entry.url and not has_own_token else None
        self.instructions = ""
        self._trouble = ""
        """What went wrong below the SDK, which tells only that something did."""
        self._stderr = tempfile.TemporaryFile("a+")  # noqa: SIM115 - closed in aclose
        self._client: Client | None = None
        self._holder: asyncio.Task[None] | None = None
        self._leave = asyncio.Event()
        self._restarting = asyncio.Lock()

    async def start(self) -> list[types.Tool]:
        await self._stop()
        self._stderr.truncate(0)
        self._leave.clear()
        ready: asyncio.Future[list[types.Tool]] = asyncio.get_running_loop().create_future()
        self._holder = asyncio.create_task(self._hold(ready))
        seconds = max(self.entry.timeout_seconds, DEFAULT_SECONDS)
        try:
            return await asyncio.wait_for(ready, seconds)
        except Exception as error:
            if self.signed_in and self.signed_in.refused:
                raise self.signed_in.postponed() from None
            why = f"no reply in {seconds:g} seconds" if ready.cancelled() else _cause(error)
            check = f"Check its {'url and headers' if self.entry.url else 'command and args'}."
            told = (
                self._take_trouble()
                or f"{why}. {(self.entry.url and remedy(error, self.entry.url)) or check}"
            )
            message = f"The MCP server {self.name} did not start: {told}{self._last_words()}"
            raise NoteboundError(masked(message, self.secrets)) from None

    async def call(self, tool: str, arguments: Arguments, report: ProgressFnT) -> types.CallToolResult:
        async with self._restarting:
            if self._client is None:
                await self.start()
            client = self._client
        try:
            if client is None:
                raise ConnectionError
            return await client.call_tool(tool, arguments, progress_callback=report)
        except (MCPError, ConnectionError) as error:
            is_gone = isinstance(error, ConnectionClosedError | SessionNotFoundError | ConnectionError)
            if is_gone and self._client is client:
                self._client = None
            if trouble := self._take_trouble(str(error)):
                raise ToolFailure(f"The call to the MCP server {self.name} failed: {trouble}") from error
            if not is_gone:
                raise ToolFailure(f"The MCP server {self.name} reported: {error}") from error
            raise ToolFailure(
                f"The MCP server {self.name} went away during the call, so the outcome is unknown. "
                f"The next call connects again.{self._last_words()}"
            ) from error

    async def aclose(self) -> None:
        await self._stop()
        self._stderr.close()

    async def _stop(self) -> None:
        if self._holder:
            self._leave.set()
            await asyncio.wait([self._holder])

    async def _hold(self, ready: asyncio.Future[list[types.Tool]]) -> None:
        holder = asyncio.current_task()
        assert holder
        ready.add_done_callback(lambda _: ready.cancelled() and holder.cancel())
        on_excess.set(self._note_excess)
        try:
            async with AsyncExitStack() as stack:
                client = await self._connect(stack)
                tools = await _list_tools(client)
                self._client, self.instructions = client, client.instructions or ""
                ready.set_result(tools)
                await self._leave.wait()
        except Exception as error:
            if not ready.done():  # Later, it is the calls under way that report the failure.
                ready.set_exception(error)
        finally:
            self._client = None

    async def _connect(self, stack: AsyncExitStack) -> Client:
        entry = self.entry
        if entry.url and entry.speaks_sse:
            transport = sse_client(entry.url, httpx_client_factory=self._http, max_sse_event_size=MOST_BYTES)
        elif entry.url:
            http = await stack.enter_async_context(self._http())
            transport = streamable_http_client(entry.url, http_client=http, max_sse_event_size=MOST_BYTES)
        else:
            env = {name: str(value) for name, value in entry.env.items()}
            server = StdioServerParameters(
                command=entry.command, args=entry.args, env=env, cwd=entry.cwd, encoding=BOUNDED_UTF8
            )
            transport = stdio_client(server, errlog=self._stderr)
        return await stack.enter_async_context(Client(transport))

    def _http(self, *_: object, **__: object) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            headers={"Accept-Encoding": "identity", **self.entry.headers},  # A body's size is what is sent.
            timeout=httpx2.Timeout(30, read=None),
            transport=transport_for(self.entry.url),
            auth=self.signed_in,
            event_hooks={"response": [self._see]},
        )

    async def _see(self, response: httpx2.Response) -> None:
        bound_body(response, self._note_excess)
        if response.is_success and response.request.method == "POST" and self.signed_in:
            self._trouble = ""  # A token that was refused has been renewed.
        if response.status_code in (401, 403) and (
            response.request.method == "POST" or self.entry.speaks_sse
        ):
            self._trouble = (
                f"it answered {response.status_code} {response.reason_phrase}. "
                'Give it a valid token in "headers", as "Authorization": "Bearer ${NAME}", '
                "or sign in with `notebound login`, adding any --scope that it needs."
            )

    def _note_excess(self) -> None:
        self._trouble = (
            f"it sent a message of over {MOST_BYTES / 1e6:g} MB, which is the limit. Ask for less."
        )

    def _take_trouble(self, said: str = "") -> str:
        if f"{MOST_BYTES} byte" in said:  # The SDK's own bound on an event.
            self._note_excess()
        trouble, self._trouble = self._trouble, ""
        return trouble

    def _last_words(self) -> str:
        """The end of its stderr, in whole lines so that no secret is cut in two and missed."""
        file = cast(BinaryIO, self._stderr.buffer)
        start = file.seek(max(file.seek(0, os.SEEK_END) - _STDERR_BYTES, 0))
        lines = file.read().decode(errors="replace").strip().splitlines()[bool(start) :]
        return "\n".join([" It last wrote:", *lines]) if lines else ""


async def _list_tools(client: Client) -> list[types.Tool]:
    tools: dict[str, types.Tool] = {}
    cursor = None
    for _ in range(_MOST_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools |= {tool.name: tool for tool in page.tools}
        if not (cursor := page.next_cursor):
            break
    return list(tools.values())


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error).rstrip(".") or type(error).__name__
