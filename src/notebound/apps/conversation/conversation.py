"""Turns, one after another, for a front end that takes input meanwhile: the chat, RPC and the app."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from notebound.agent.api import Agent
from notebound.errors import NoteboundError, UsageError
from notebound.session.attachments import existing_files
from notebound.session.events import Decision, Record, TurnResult
from notebound.session.store import read_state
from notebound.session.values import Request
from notebound.tools.requests import decline


class Audience(Protocol):
    def show(self, record: Record) -> None: ...

    def waiting(self, request: Request) -> None: ...

    def failed(self, message: str) -> None:
        """A turn ended with no `turn_result`."""


@dataclass(frozen=True)
class Said:
    text: str | None
    """None resumes the last turn."""
    files: tuple[str, ...] = ()


class Conversation:
    """Its methods are called on the event loop, return at once, and raise `UsageError` when out of place."""

    def __init__(self, agent: Agent, audience: Audience, *, fresh: bool) -> None:
        self.agent = agent
        self._audience = audience
        self._fresh = fresh
        self._turns: deque[Said] = deque()
        """The first is under way."""
        self._steering: list[Said] = []
        self._waiting: dict[asyncio.Future[Decision | None], Request] = {}
        self._worker: asyncio.Task[None] | None = None
        self._result: TurnResult | None = None
        self._closed = False
        agent.ask = self._ask
        agent.subscribe(self._hear)

    @property
    def busy(self) -> bool:
        return bool(self._turns)

    @property
    def requests(self) -> list[Request]:
        return [request for decided, request in self._waiting.items() if not decided.done()]

    def prompt(self, text: str, files: Sequence[str] = ()) -> None:
        """A new turn, after those that are under way or waiting."""
        self._add(_said(text, files))

    def message(self, text: str, files: Sequence[str] = ()) -> None:
        """Steers the turn under way, or else starts one."""
        said = _said(text, files)
        if self.busy:
            self.agent.send(text, files=said.files)
            self._steering.append(said)
        else:
            self._add(said)

    def resume(self) -> None:
        """Ends a pause, or takes up a turn that was stopped."""
        paused, session = self.agent.controls.paused, self.agent.session
        self.agent.unpause()
        if self.busy:
            return
        if session and not read_state(session).turn.done:
            self._add(Said(None))
        elif not paused:
            raise UsageError("There is nothing to continue. Ask a question.")

    def stop(self) -> None:
        """Ends the turn under way at once, and drops those that wait."""
        if not self.busy:
            raise UsageError("There is nothing to stop.")
        while len(self._turns) > 1:
            self._turns.pop()
        self.agent.stop()
        self.agent.unpause()

    def request(self, request_id: str | None = None) -> Request:
        """The waiting request with this id, or with none the only one."""
        found = [request for request in self.requests if request_id in (None, request.request_id)]
        if len(found) > 1:
            raise UsageError("Several requests are waiting. Give the request_id.")
        if not found:
            raise UsageError(
                f"No request {request_id!r} is waiting." if request_id else "Nothing is waiting."
            )
        return found[0]

    def decide(self, request: Request, decision: Decision | None) -> None:
        if decision and decision.approved and (missing := request.prompts.keys() - decision.values.keys()):
            raise UsageError(f"That is a question, and it needs a reply for: {', '.join(sorted(missing))}.")
        for decided, waiting in self._waiting.items():
            if waiting is request:
                decided.set_result(decision)

    async def idle(self) -> None:
        """Waits until no turn is under way or waiting."""
        if self._worker:
            await self._worker

    async def close(self) -> None:
        """Finishes the turns that were asked for. From now on there is nobody to approve anything."""
        self._closed = True
        self.agent.unpause()
        for request in self.requests:
            self.decide(request, decline(request))
        await self.idle()

    async def abandon(self) -> None:
        """Stops the turn under way. A request that is waiting stays so, for a later launch."""
        if self.busy and self._worker:
            await asyncio.sleep(0)  # A turn that was only just added must begin before it can be stopped.
            if self.busy:
                self.stop()
            await self._worker

    def _add(self, said: Said) -> None:
        self._turns.append(said)
        if len(self._turns) == 1:
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while self._turns:
            said, self._result = self._turns[0], None
            try:
                fresh = self._fresh and self.agent.session is None
                answer = await self.agent.arun(said.text, files=said.files, fresh=fresh)
                if self._result is None:
                    self._audience.failed(answer.text)
                elif answer.status in ("answered", "not_found"):
                    self._take_late_messages()
            except NoteboundError as error:
                self._audience.failed(str(error))
            except Exception as error:  # The other side is waiting, and must hear that the turn is over.
                self._audience.failed(f"{type(error).__name__}: {error}")
            self._turns.popleft()

    def _take_late_messages(self) -> None:
        """A message that came after the model's last step becomes the next turn."""
        unread = self.agent.controls.messages
        self._turns += self._steering[len(self._steering) - len(unread) :]
        unread.clear()
        self._steering.clear()

    def _hear(self, record: Record) -> None:
        if isinstance(record.data, TurnResult):
            self._result = record.data
        self._audience.show(record)

    async def _ask(self, request: Request) -> Decision | None:
        if self._closed:
            return decline(request)
        decided: asyncio.Future[Decision | None] = asyncio.Future()
        self._waiting[decided] = request
        self._audience.waiting(request)
        try:
            return await decided
        finally:
            del self._waiting[decided]


def _said(text: str, files: Sequence[str]) -> Said:
    if not text.strip():
        raise UsageError("The text is empty. Say what you want to know.")
    return Said(text, existing_files(files))
