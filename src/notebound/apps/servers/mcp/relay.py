"""A client's calls, played into an ordinary agent as its model's replies.

So they meet the same tools, gate and journal as any model's, and there is no second loop.
"""

import asyncio
from collections import deque
from pathlib import Path
from typing import Any

from notebound.apps.conversation.opening import unattended_agent
from notebound.base.config.options import Options
from notebound.context.view import Context
from notebound.errors import NoteboundError
from notebound.models.keyless.base import KeylessModel
from notebound.session.events import Record, Result
from notebound.session.values import Answer, Call

TASK = "Notes taken over MCP"


class Relay(KeylessModel):
    """The session begins at the first call. After `idle_seconds` without one its launch ends, which frees
    the session for others. The next call resumes it, and so marks the notes that went stale meanwhile.
    """

    name = "mcp-client"

    def __init__(self, documents: Options, output: str | Path | None, idle_seconds: float = 60) -> None:
        self.agent = unattended_agent(documents, output=output, model=self)
        self.agent.subscribe(self._take)
        self._keeps_notes = output is not None
        self._idle_seconds = idle_seconds
        self._queue: deque[tuple[Call, asyncio.Future[Result]]] = deque()
        self._awaited: asyncio.Future[Result] | None = None
        self._launch: asyncio.Task[Answer] | None = None
        self._idle: asyncio.TimerHandle | None = None

    async def call(self, call: Call) -> Result:
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._queue.append((call, result))
        if self._idle:
            self._idle.cancel()
        self.agent.unpause()
        try:
            while not result.done():
                launch = self._running_launch()
                either: list[asyncio.Future[Any]] = [launch, result]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                if not result.done() and launch.result().status == "error":
                    raise NoteboundError(launch.result().text.partition("\n\n")[0])
        finally:
            if (call, result) in self._queue and not result.done():
                self._queue.remove((call, result))
                self._rest()
        return result.result()

    async def end(self) -> None:
        if self._launch and not self._launch.done():
            self.agent.stop()
            await asyncio.wait([self._launch])

    def choose(self, context: Context) -> Call:
        call, self._awaited = self._queue.popleft()
        self._rest()
        return call

    def _rest(self) -> None:
        """The loop waits in its pause and not for a reply, so it reads `notes.md` after a call arrives."""
        if not self._queue:
            self.agent.pause()

    def _running_launch(self) -> asyncio.Task[Answer]:
        if self._launch is None or self._launch.done():
            fresh = not (self.agent.session or self._keeps_notes)
            self._launch = asyncio.create_task(self.agent.arun(TASK, fresh=fresh))
        return self._launch

    def _take(self, record: Record) -> None:
        if isinstance(record.data, Result) and self._awaited:
            self._awaited.set_result(record.data)
            self._awaited = None
            if not self._queue:
                self._idle = asyncio.get_running_loop().call_later(self._idle_seconds, self.agent.stop)
