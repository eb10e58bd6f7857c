"""The agent as a model. Its calls become replies, so they meet the same gate, journal and checks as any."""

import asyncio
import logging
import tempfile
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from itertools import takewhile
from typing import IO, Any

import acp
from acp.schema import TextContentBlock
from msgspec.structs import replace

from notebound.base.config.options import EXTERNAL, Options
from notebound.base.prompts import prompt
from notebound.context.view import Context, transcript
from notebound.errors import UsageError
from notebound.models.external.client import Client
from notebound.models.external.programs import find_program
from notebound.models.external.serving import LONGEST_LINE, serving
from notebound.models.protocol import Model, ModelError, Traits
from notebound.session.events import ModelReply, Reminder, Result, ToolOk
from notebound.session.steps import Step
from notebound.session.values import Call
from notebound.tools.permission import agent_action

_WINDOW = 64_000
"""It keeps its own context. Ours only sizes the pages of results, and what a new launch tells it."""
_SECONDS_TO_START = 120
_NOT_SIGNED_IN = -32000
_Asked = tuple[Call, asyncio.Future[Result]]

logging.getLogger("acp").addHandler(logging.NullHandler())


class ExternalAgent(Model):
    def __init__(self, options: Options) -> None:
        if options.code or options.summary == "model":
            raise UsageError("An external agent works in its own way. Leave out --code and --summary model.")
        self.name = options.model
        self._program = find_program(options.model.removeprefix(EXTERNAL))
        self._effort = options.effort
        self._stack = AsyncExitStack()

    async def open(self, notify: Callable[[str], None]) -> Traits:
        self._client = Client(self._run, notify)
        self._inbox: asyncio.Queue[_Asked | asyncio.Task[Any]] = asyncio.Queue()
        """Its calls, and the end of its turn."""
        self._awaited: asyncio.Future[Result] | None = None
        self._decided: list[tuple[Call, Result]] = []
        self._opened = time.time()
        self._turn: asyncio.Task[Any] | None = None
        self._stderr: IO[bytes] = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        return Traits(window=_WINDOW, instructions=prompt("external"))

    async def reply(self, context: Context) -> ModelReply:
        try:
            await self._tell(context)
            arrived = await self._next()
            if isinstance(arrived, tuple):
                call, self._awaited = arrived
                return ModelReply(self._client.take_text(), (call,))
            reason, text = arrived.result().stop_reason, self._client.take_text()
        except (acp.RequestError, OSError, ValueError) as error:
            raise self._failure(error) from error
        if reason != "end_turn":
            raise ModelError(f"{self.name} ended its turn with no answer ({reason}). {text}".strip())
        return ModelReply(text)

    async def close(self) -> None:
        if self._turn:
            self._turn.cancel()
            await asyncio.gather(self._turn, return_exceptions=True)
        await self._stack.aclose()

    async def _next(self) -> _Asked | asyncio.Task[Any]:
        """Codex ends its turn at a refusal, and is told to go on."""
        while True:
            arrived = await self._inbox.get()
            if isinstance(arrived, tuple) or not (
                self._client.refused and arrived.result().stop_reason == "cancelled"
            ):
                return arrived
            self._prompt([prompt("external_refused")])

    async def _tell(self, context: Context) -> None:
        """Gives it the whole story at first, and later only what is new."""
        entries = reversed([*takewhile(lambda entry: not isinstance(entry, Step), reversed(context.recent))])
        news = list(transcript(e for e in entries if not (isinstance(e, Reminder) and e.kind == "fold_soon")))
        if self._turn is None:
            async with asyncio.timeout(_SECONDS_TO_START):
                await self._start(context)
            last = [pair for step in context.steps[-1:] for pair in step.pairs()]
            self._decided = [(call, result) for call, result in last if self._still_stands(call, result)]
            self._prompt([context.instructions, *context.opening, *transcript(context.recent)])
        elif awaited := self._awaited:
            self._awaited = None
            (result,) = context.steps[-1].results.values()
            if not awaited.done():  # The agent may have given up on the call.
                awaited.set_result(replace(result, text="\n\n".join([result.text, *news])))
        else:
            self._prompt(news)

    def _still_stands(self, call: Call, result: Result) -> bool:
        """A refusal does. Leave that an earlier launch gave may have been used before that was killed."""
        is_old = isinstance(result, ToolOk) and (result.data or 0) < self._opened
        return call.name == agent_action.name and not is_old

    async def _start(self, context: Context) -> None:
        """Its own folder is an empty one, so that it reads the documents through our tools."""
        stack, program = self._stack, self._program
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        tools = await stack.enter_async_context(serving(context.tools, self._run))
        client: Any = self._client
        streams = {"stderr": self._stderr, "limit": LONGEST_LINE}
        self._agent, _ = await stack.enter_async_context(
            acp.spawn_agent_process(
                client,
                program.command,
                *program.args,
                env=program.environment(),
                cwd=folder,
                transport_kwargs=streams,
            )
        )
        await self._agent.initialize(acp.PROTOCOL_VERSION)
        try:
            session = await self._agent.new_session(folder, mcp_servers=[tools])
        except acp.RequestError as error:
            if error.code != _NOT_SIGNED_IN or not (program.key_method and program.keys()):
                raise
            await self._agent.authenticate(method_id=program.key_method)
            session = await self._agent.new_session(folder, mcp_servers=[tools])
        self._session = session.session_id
        if program.mode:
            await self._agent.set_session_mode(session_id=self._session, mode_id=program.mode)
        if self._effort:
            levels = [
                option.id for option in session.config_options or () if option.category == "thought_level"
            ]
            if not levels:
                raise ModelError(f"{self.name} offers no choice of effort. Leave out --effort.")
            await self._agent.set_config_option(levels[0], self._session, self._effort)

    def _prompt(self, parts: list[str]) -> None:
        self._client.refused = False
        self._turn = asyncio.create_task(
            self._agent.prompt(self._session, [TextContentBlock(type="text", text="\n\n".join(parts))])
        )
        self._turn.add_done_callback(self._inbox.put_nowait)

    async def _run(self, call: Call) -> Result:
        """A request that was decided between two launches is not put again."""
        for earlier, decision in self._decided:
            if replace(earlier, id="") == call:
                self._decided = []
                return decision
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._inbox.put_nowait((call, result))
        return await result

    def _failure(self, error: Exception) -> ModelError:
        self._stderr.seek(0)
        last_lines = self._stderr.read().decode(errors="replace").strip().splitlines()[-5:]
        cause = " ".join(map(str, filter(None, [str(error) or "no reply", getattr(error, "data", None)])))
        advice = "Check that it runs on its own, and is signed in."
        return ModelError("\n".join([f"{self.name} failed: {cause}. {advice}", *last_lines]))
