"""One conversation. It lives in the server, so a run outlasts its tab.

A question is stored as waiting before it goes to the agent, and leaves that list only once the journal
has it. So neither Stop nor a restart can lose one.
"""

import asyncio
import secrets
from collections import deque
from collections.abc import Callable
from pathlib import Path

from notebound.agent.api import Agent
from notebound.apps.conversation import documents
from notebound.apps.conversation.conversation import Conversation
from notebound.apps.servers.app.stored import Stored
from notebound.apps.servers.app.talk.story import Story
from notebound.apps.servers.app.talk.unsent import Reach, Unsent, Waiting, names_of
from notebound.apps.servers.app.wording import for_the_page
from notebound.base.config.options import KEYLESS
from notebound.errors import NoteboundError, UsageError
from notebound.session import events as e
from notebound.session.follow import is_running
from notebound.session.session import UNSENT
from notebound.session.values import Request


class Talk:
    """The page reads the journal, so as an audience it keeps only what is not written there."""

    def __init__(self, folder: Path, reopen: Callable[[Path], Agent]) -> None:
        self.folder = folder
        self.story = Story(folder)
        self.unsent = Stored(folder / UNSENT, Unsent)
        self.failure = self.draft = ""
        self.live: Conversation | None = None
        self.steering: deque[str] = deque()
        """The waiting questions that the model will read at its next step."""
        self._reopen = reopen
        self._beginning = ""
        """The waiting question whose turn is about to begin."""
        self._worker: asyncio.Task[None] | None = None
        self._is_stopped = False

    @property
    def busy(self) -> bool:
        return bool(self._worker and not self._worker.done())

    @property
    def is_elsewhere(self) -> bool:
        return not self.busy and is_running(self.folder)

    @property
    def is_steerable(self) -> bool:
        """A keyless model cannot read a message, so there it waits for a turn of its own."""
        return self.story.state.options.model not in KEYLESS

    async def begin(self, agent: Agent, text: str) -> None:
        """Returns once the journal has the question."""
        self.live = Conversation(agent, self, fresh=False)
        self.live.prompt(text)
        self._worker = asyncio.create_task(self._work(self.live))
        while self.busy and not self.story.catch_up().turn.task:
            await asyncio.sleep(0.002)
        if not self.story.catch_up().turn.task:
            raise UsageError(self.failure)

    def ask(self, text: str, reach: Reach) -> None:
        """Steers the turn under way, or else is the next, unless others wait for a turn before it."""
        if not text.strip():
            raise UsageError("The text is empty. Say what you want to know.")
        waiting = Waiting(secrets.token_hex(6), text, reach)
        live = self.live if self.busy else self._opened()
        with self.unsent.changing() as unsent:
            unsent.waiting.append(waiting)
            unsent.dropped, unsent.cleared = [], False
        if live and not self.busy:
            self._start(live, waiting)
        elif live and live.busy and self.is_steerable and self._is_in_scope(reach):
            live.message(text, reach.files)
            self.steering.append(waiting.id)

    def go_on(self) -> None:
        """With the questions that have waited since a stop."""
        if not self.busy and (waiting := self.unsent.read().waiting):
            self._start(self._opened(), waiting[0])

    def withdraw(self, question: str) -> None:
        if question in (*self.steering, self._beginning):
            raise UsageError("The model has that message already.")
        self._forget(question)

    def resume(self) -> None:
        if not self.busy:
            (live := self._opened()).resume()
            self._worker = asyncio.create_task(self._work(live))

    async def stop(self) -> None:
        self._is_stopped = True
        if self.live and self._worker:
            await self.live.abandon()
            await self._worker

    def show(self, record: e.Record) -> None:
        if self._beginning:
            self._forget(self._beginning)
            self._beginning = ""
        elif self.steering and isinstance(record.data, e.UserMessage | e.TurnStart):
            self._forget(self.steering.popleft())
        if isinstance(record.data, e.AnswerDraft):
            self.draft = record.data.text
        elif isinstance(record.data, e.Reminder | e.ToolOk | e.TurnResult):
            self.draft = ""

    def waiting(self, request: Request) -> None:
        pass

    def failed(self, message: str) -> None:
        self.failure = for_the_page(message)

    def _opened(self) -> Conversation:
        """Anew for each run, so that it has the key and the journal as they are now."""
        if self.is_elsewhere:
            raise UsageError("This conversation is running in another program. Stop it there, or wait.")
        self.live = Conversation(self._reopen(self.folder), self, fresh=False)
        self.failure, self._is_stopped = "", False
        return self.live

    def _is_in_scope(self, reach: Reach) -> bool:
        """A turn keeps its scope, so a message for other documents must wait for a turn of its own."""
        state = self.story.catch_up()
        return not reach.cleared and set(names_of(state, reach.only)) in (set(), set(state.options.scope))

    def _start(self, live: Conversation, waiting: Waiting) -> None:
        self._hand_over(live, waiting)
        self._worker = asyncio.create_task(self._work(live))

    def _hand_over(self, live: Conversation, waiting: Waiting) -> None:
        if waiting.reach.only:
            live.agent.adjust(scope=names_of(self.story.catch_up(), waiting.reach.only))
        elif waiting.reach.cleared:
            documents.clear_scope(live.agent)
            live.agent.adjust(after="", before="")
        live.prompt(waiting.text, waiting.reach.files)
        self._beginning = waiting.id

    async def _work(self, live: Conversation) -> None:
        """After a stop or a failure, the questions that wait stay until the user goes on."""
        while True:
            await live.idle()
            self._beginning = ""
            self.steering.clear()
            waiting = self.unsent.read().waiting
            if self._is_stopped or self.failure or not (waiting and self.story.catch_up().turn.done):
                return
            try:
                self._hand_over(live, waiting[0])
            except NoteboundError as error:
                self.failed(str(error))

    def _forget(self, question: str) -> None:
        with self.unsent.changing() as unsent:
            unsent.waiting = [each for each in unsent.waiting if each.id != question]
