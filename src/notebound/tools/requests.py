"""Asking the user for an approval or a reply. Both are journalled, so a wait survives a restart."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable

from msgspec.structs import asdict, replace

from notebound.base.config.settings import Settings
from notebound.errors import UsageError
from notebound.session.events import Asked, Decision, ToolStart
from notebound.session.session import Session
from notebound.session.values import Request

Ask = Callable[[Request], Decision | bool | Awaitable[Decision | bool | None] | None]
"""Gives the user's decision, or None to leave the run waiting."""


class Waiting(BaseException):
    """Ends the launch until the user replies. Like a cancellation, it passes through a tool's `except`."""


def decline(request: Request) -> Decision | None:
    """For a run with nobody to ask: approvals are declined, and a tool's question waits."""
    if request.kind == "approval":
        return Decision(False, reason="It needs the user's approval, and there is nobody to ask.")
    return None


async def put(ask: Ask | None, request: Request) -> Decision | None:
    decision = ask(request) if ask else None
    decision = await decision if inspect.isawaitable(decision) else decision
    return Decision(decision) if isinstance(decision, bool) else decision


def record_decision(session: Session, decision: Decision) -> Decision:
    request = next((r for r in session.state.progress.pending if r.request_id == decision.request_id), None)
    if request is None:
        raise UsageError(f"No request {decision.request_id!r} is waiting.")
    if decision.approved and (missing := request.prompts.keys() - decision.values.keys()):
        raise UsageError(f"Request {request.request_id} needs a reply for: {', '.join(sorted(missing))}.")
    if request.kind == "secret":
        for name in request.prompts if decision.approved else ():
            session.secrets.set(name, decision.values[name])
        decision = replace(decision, values={})
    session.record(decision, durable=True)
    if decision.approved and decision.remember == "always":
        settings = Settings()
        settings.set("approved", sorted({*settings.get("approved", list[str], []), request.scope}))
    return decision


class Requests:
    def __init__(self, session: Session, ask: Ask | None) -> None:
        self._session = session
        self._ask = ask
        self._one_at_a_time = asyncio.Lock()

    async def decide(self, request: Request, *, again: bool = False) -> Decision:
        """The decision on this request. It is put only once for a call, unless it is put `again`."""
        async with self._one_at_a_time:
            state = self._session.state
            earlier = (r for r in reversed(state.progress.requests.values()) if _same(r, request))
            known = None if again else next(earlier, None)
            if known is None and request.kind == "approval" and self._remembered(request.scope):
                return Decision()
            running = state.progress.started & {request.call_id, request.call_id.partition(".")[0]}
            if known is None:
                self._session.record(Asked(**asdict(replace(request, request_id=f"r{state.requests + 1}"))))
                known = state.progress.requests[f"r{state.requests}"]
            decision = await self._settle(known)
            # A call that asked in mid-run goes on now, and must again count as started.
            for call_id in sorted(running - state.progress.started if not again else ()):
                self._session.record(ToolStart(call_id, request.tool), durable=True)
            return decision

    async def questions_answered(self, call_id: str) -> Decision | None:
        """The reply to the last question that a call asked before this launch, once it is given."""
        asked = [r for r in self._of(call_id) if r.kind != "approval"]
        async with self._one_at_a_time:
            return await self._settle(asked[-1]) if asked else None

    def replies(self, call_id: str) -> dict[str, str]:
        decisions = self._session.state.progress.decisions
        decided = [decisions[r.request_id] for r in self._of(call_id) if r.request_id in decisions]
        return {key: value for decision in decided for key, value in decision.values.items()}

    async def _settle(self, request: Request) -> Decision:
        decisions = self._session.state.progress.decisions
        if request.request_id not in decisions:
            decision = await put(self._ask, request)
            if request.request_id not in decisions:
                if decision is None:
                    raise Waiting
                record_decision(self._session, replace(decision, request_id=request.request_id))
        return decisions[request.request_id]

    def _of(self, call_id: str) -> list[Request]:
        return [r for r in self._session.state.progress.requests.values() if r.call_id == call_id]

    def _remembered(self, scope: str) -> bool:
        return scope in self._session.state.approved_scopes or scope in Settings().get(
            "approved", list[str], []
        )


def _same(one: Request, other: Request) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in ("call_id", "kind", "what", "agent"))
