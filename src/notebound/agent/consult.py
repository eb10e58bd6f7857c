"""Another `Agent` as a tool. Each call is a conversation of its own, kept inside the caller's session."""

from msgspec.structs import replace

from notebound.agent.children import run_child
from notebound.agent.running import Runnable, caller_of
from notebound.evidence.citations import CITE
from notebound.evidence.text import what_was_checked
from notebound.session.session import CHILDREN
from notebound.session.values import Answer
from notebound.tools.adapters.functions import function_tool, portable_name
from notebound.tools.requests import Waiting
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Postponed, Tool, ToolFailure

DEFAULT_SECONDS = 1800.0


def agent_tool(agent: Runnable) -> Tool:
    async def consult(run_context: RunContext, question: str) -> str:
        answer = await _answer(agent, question, run_context)
        if answer.status == "waiting":
            raise Waiting
        if answer.status == "stopped" and (cap := caller_of(run_context).budget.reached):
            raise Postponed(cap)
        if answer.status in ("stopped", "error"):
            raise ToolFailure(f"{agent.name} did not finish. {answer.text}")
        text = answer.text.replace(what_was_checked(answer.checks), "")
        text = CITE.sub("", text).strip()  # Its ids are not the caller's.
        return text if answer.status == "answered" else f"It found no answer. {text}"

    return function_tool(
        consult,
        name=portable_name(agent.name),
        description=agent.description or "Put a self-contained question to another research agent.",
        repeatable=True,  # It resumes from its own journal.
        timeout=None,  # Its own cap ends it with a partial answer.
    )


async def _answer(agent: Runnable, question: str, run_context: RunContext) -> Answer:
    folder = run_context.resources.session.folder / CHILDREN / run_context.call.id
    child = agent.clone(output=folder)
    child.options = replace(agent.options, max_seconds=agent.options.max_seconds or DEFAULT_SECONDS)
    return await run_child(child, folder, question, run_context)
