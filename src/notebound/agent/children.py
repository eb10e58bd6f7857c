"""Running another agent inside a call, with its journal in the caller's session."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from notebound.agent.running import Runnable, caller_of
from notebound.session import events as e
from notebound.session.attachments import MENTION
from notebound.session.store import read_state
from notebound.session.values import Answer, Request, Usage
from notebound.tools.requests import Waiting
from notebound.tools.run_context import RunContext


async def run_child(
    child: Runnable, folder: Path, question: str, run_context: RunContext, files: Iterable[str] = ()
) -> Answer:
    """Start or resume it. Its usage, its steps and its requests reach the caller's user under its name."""
    caller, requests = caller_of(run_context), run_context.requests

    async def ask(request: Request) -> e.Decision | None:
        """The request goes into the caller's journal, so it can be decided after a restart too."""
        key = f"{run_context.call.id}.{child.name}.{request.request_id}"
        try:
            decision = await requests.decide(replace(request, call_id=key, agent=child.name))
        except Waiting:
            return None
        names = request.prompts if request.kind == "secret" else ()
        secrets = {name: run_context.get_secret(name) or "" for name in names}
        return replace(decision, values=secrets or decision.values, remember="once")

    def relay(record: e.Record) -> None:
        event = record.data
        if isinstance(event, e.ModelReply | e.Compacted | e.Spent) and event.usage != Usage():
            caller.session.record(e.Spent(event.usage))
        if isinstance(event, e.ModelReply):
            run_context.log(f"{child.name}: {', '.join(call.name for call in event.calls) or 'answers'}")

    child.ask = child.ask or ask
    child.parent = caller
    child.controls.parent = caller.agent.controls
    child.subscribe(relay)
    if read_state(folder).turn.task.partition(MENTION)[0] == question:
        child.session = folder
        return await child.arun()
    return await child.arun(question, files=files)
