"""Running a reply's calls. Each gets exactly one result, be it denied, invalid or interrupted."""

import asyncio
from itertools import groupby

import msgspec
from msgspec.structs import replace

from notebound.base.system.threads import all_settled
from notebound.context.view import as_json
from notebound.errors import AccountError, NoteboundError, StorageError
from notebound.gate import Denied
from notebound.session.events import Blocked, Result, ToolError, ToolOk, ToolStart
from notebound.session.values import Call, Request
from notebound.tools.menu import Menu
from notebound.tools.requests import Ask, Requests, Waiting
from notebound.tools.results import as_output, limited
from notebound.tools.run_context import Resources, RunContext, approve
from notebound.tools.tool import Arguments, PauseForInput, Tool, ToolFailure

UNKNOWN_OUTCOME = (
    "The run was interrupted after this call started, so its outcome is unknown. It was not run again. "
    "Check what happened before you repeat it."
)
_SMALLEST_PAGE = 100
_INNER_PAGE = 200_000
"""A call made by code is read by code, so its result need not fit the context."""


class Dispatcher:
    def __init__(self, resources: Resources, ask: Ask | None) -> None:
        self.resources = resources
        self.menu = Menu()
        self.requests = Requests(resources.session, ask)
        self._session = resources.session
        self._always_ask = resources.settings.get("always_ask", bool, False)

    async def run_open_calls(self) -> None:
        """Calls that only read run at once; the others run in order. Raises `Waiting` for the user."""
        state = self._session.state
        calls = state.turn.open_calls
        if not calls or state.turn.last_step is None:
            return
        readers = sum(map(self._only_reads, state.turn.last_step.reply.calls))
        others = len(state.turn.last_step.reply.calls) - readers
        allowance = self.resources.window.frame.allowance(state) - 10 * others
        share = max(allowance // max(readers, 1), _SMALLEST_PAGE)
        for together, group in groupby(calls, self._only_reads):
            batch = list(group)
            if together and len(batch) > 1:
                await self._run_together(batch, share)
            else:
                for call in batch:
                    await self._run(call, share)

    async def run_inner(self, call: Call) -> Result:
        """A call made by another, with an id such as c3.1. After a kill it gives its recorded result."""
        progress = self._session.state.progress
        earlier = progress.inner_calls.get(call.id)
        if earlier and (earlier.name, as_json(earlier.arguments)) != (call.name, as_json(call.arguments)):
            raise ToolFailure(f"{UNKNOWN_OUTCOME} Run again, it made other calls than the first time.")
        return progress.inner_results.get(call.id) or await self._run(call, _INNER_PAGE)

    def _only_reads(self, call: Call) -> bool:
        tool = self.menu.find(call.name)
        return bool(tool and tool.read_only)

    async def _run_together(self, calls: list[Call], allowance: int) -> None:
        async def run(call: Call) -> Result | None:
            try:
                return await self._run(call, allowance)
            except Waiting:
                return None

        if None in await all_settled(map(run, calls)):
            raise Waiting

    async def _run(self, call: Call, allowance: int) -> Result:
        result: Result
        offered = tuple(tool.spec for tool in self.menu if tool.offered)
        context = RunContext(self.resources, call, allowance, self.requests, offered, self.run_inner)
        try:
            result = await self._attempt(call, context)
        except StorageError:
            raise
        except Denied as refusal:
            result = Blocked(call.id, call.name, f"Blocked: {refusal}")
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            task = asyncio.current_task()
            if task and task.cancelling():  # The run is being ended: the tool has not failed.
                raise asyncio.CancelledError from error
            message = str(error) if isinstance(error, NoteboundError) else f"{type(error).__name__}: {error}"
            result = ToolError(
                call.id, call.name, self._kept(f"Error: {message}"), isinstance(error, AccountError)
            )
        recorded = self._session.record(result).data
        assert isinstance(recorded, ToolOk | ToolError | Blocked)
        return recorded

    async def _attempt(self, call: Call, run_context: RunContext) -> ToolOk:
        tool = self.menu.find(call.name)
        repeatable = bool(tool and (tool.read_only or tool.repeatable))
        if call.id in self._session.state.progress.started and not repeatable:
            raise ToolFailure(UNKNOWN_OUTCOME)
        if call.fault:
            raise ToolFailure(call.fault)
        if tool is None:
            names = ", ".join(tool.name for tool in self.menu if tool.offered)
            raise ToolFailure(f"There is no tool called {call.name!r}. The tools are: {names}.")
        arguments = tool.validate(call.arguments)
        if tool.read_only is False or self._always_ask:
            scope = f"{tool.name} of {tool.origin}" if tool.origin else tool.name
            await approve(run_context, f"{tool.name} {as_json(call.arguments)}", scope)
        if tool.permit:
            await tool.permit(arguments, run_context)

        reply = await self.requests.questions_answered(call.id)
        while reply is None or reply.approved:
            run_context.state.update(run_context.replies)
            inner = call.arguments if "." in call.id else None
            self._session.record(ToolStart(call.id, call.name, inner), durable=not repeatable)
            value = await _within_time(tool, arguments, run_context)
            if not isinstance(value, PauseForInput):
                return self._result(call, tool, value)
            what = "\n".join(value.prompts.values())
            request = Request(
                "", call.id, call.name, "secret" if value.secret else "input", what, value.prompts
            )
            reply = await self.requests.decide(request, again=True)
        raise Denied(f"The user did not answer the tool's question. {reply.reason}".strip())

    def _result(self, call: Call, tool: Tool, value: object) -> ToolOk:
        output = as_output(value)
        images = tuple(
            replace(image, source=image.source or f"{call.name}#{call.id}") for image in output.images
        )
        return ToolOk(
            call.id,
            call.name,
            self._kept(output.text),
            data=msgspec.to_builtins(output.data),
            read=output.read,
            leads=output.leads,
            draft=output.draft,
            quotable=tool.quotable and output.quotable,
            shown=output.shown,
            images=images,
            scope=output.scope,
            searched=output.searched,
            row_sums=output.row_sums,
        )

    def _kept(self, text: str) -> str:
        """Masked before it is cut, or half a secret would get through."""
        return limited(self._session.without_secrets(text))


async def _within_time(tool: Tool, arguments: Arguments, run_context: RunContext) -> object:
    try:
        async with asyncio.timeout(tool.timeout) as clock:
            return await tool.run(arguments, run_context)
    except TimeoutError:
        if not clock.expired():
            raise
        unknown = "" if tool.read_only else " It may have done some or all of its work."
        raise ToolFailure(f"{tool.name} did not finish in {tool.timeout:g} seconds.{unknown}") from None
