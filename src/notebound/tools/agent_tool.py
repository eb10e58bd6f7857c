"""Another `Agent` as a tool. Each call is a conversation of its own, kept inside the caller's session."""

import dataclasses
from typing import TYPE_CHECKING

from msgspec.structs import replace

from notebound.session import events as e
from notebound.session.folder import CHILDREN, JOURNAL
from notebound.session.store import read_state
from notebound.session.values import Answer, Request
from notebound.tools.functions import function_tool, portable_name
from notebound.tools.requests import Waiting
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Tool, ToolFailure

if TYPE_CHECKING:
    from notebound.api import Agent

DEFAULT_SECONDS = 1800.0


def agent_tool(agent: "Agent") -> Tool:
    async def consult(run_context: RunContext, question: str) -> str:
        answer = await _answer(agent, question, run_context)
        if answer.status == "waiting":
            raise Waiting
        if answer.status in ("stopped", "error"):
            raise ToolFailure(f"{agent.name} did not finish. {answer.text}")
        return answer.text if answer.status == "answered" else f"It found no answer. {answer.text}"

    return function_tool(
        consult,
        name=portable_name(agent.name),
        description=agent.description or "Put a self-contained question to another research agent.",
        repeatable=True,  # It resumes from its own journal.
        timeout=None,  # Its own cap ends it with a partial answer.
    )


async def _answer(agent: "Agent", question: str, run_context: RunContext) -> Answer:
    caller = run_context.resources
    folder = caller.session.folder / CHILDREN / run_context.call.id

    async def ask(request: Request) -> e.Decision | None:
        key = f"{run_context.call.id}.{request.request_id}"
        try:
            decision = await run_context.request(replace(request, call_id=key, agent=agent.name))
        except Waiting:
            return None
        names = request.prompts if request.kind == "secret" else ()
        secrets = {name: run_context.get_secret(name) or "" for name in names}
        return replace(decision, values=secrets or decision.values, remember="once")

    def relay(record: e.Record) -> None:
        if isinstance(reply := record.data, e.ModelReply):
            caller.budget.spent += reply.usage
            caller.session.record(e.Spent(reply.usage))
            run_context.log(f"{agent.name}: {', '.join(call.name for call in reply.calls) or 'answers'}")

    parts = dataclasses.replace(agent.parts, secrets=caller.session.secrets)
    copy = type(agent)(output=folder, model=agent.model, ask=agent.ask or ask, name=agent.name, parts=parts)
    copy.options = replace(agent.options, max_seconds=agent.options.max_seconds or DEFAULT_SECONDS)
    copy.tools, copy.tool_state = agent.tools, agent.tool_state
    copy.parent = caller
    copy.controls.parent = caller.agent.controls
    copy.subscribe(relay)
    if (folder / JOURNAL).is_file() and read_state(folder).turn.task:
        copy.session = folder
        return await copy.arun()
    return await copy.arun(question)
