"""The conversations that the page has opened. They live in the server, so a run outlasts its tab."""

from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from notebound.agent.api import Agent
from notebound.apps.conversation import catalog, documents, opening
from notebound.apps.conversation.conversation import Conversation
from notebound.apps.servers.app.desk import Desk
from notebound.apps.servers.app.story import Story
from notebound.base.config.options import KEYLESS
from notebound.errors import UsageError
from notebound.session.events import AnswerDraft, Decision, Record, Reminder, ToolOk, TurnResult
from notebound.session.follow import is_running
from notebound.session.store import session_name
from notebound.session.values import Request


class Talk:
    """One session. The page reads its journal, so as an audience it keeps only what is not written there."""

    def __init__(self, folder: Path, agent: Agent | None = None) -> None:
        self.folder = folder
        self.story = Story(folder)
        self.failure = self.draft = ""
        self.live = Conversation(agent, self, fresh=False) if agent else None

    @property
    def busy(self) -> bool:
        return bool(self.live and self.live.busy)

    def conversation(self) -> Conversation:
        """Only speaking to a saved session loads its model and tools."""
        if not self.busy and self.folder.exists() and is_running(self.folder):
            raise UsageError("This conversation is running in another program. Stop it there, or wait.")
        self.live = self.live or Conversation(opening.saved_agent(self.folder), self, fresh=False)
        self.failure = ""
        return self.live

    def show(self, record: Record) -> None:
        if isinstance(record.data, AnswerDraft):
            self.draft = record.data.text
        elif isinstance(record.data, Reminder | ToolOk | TurnResult):
            self.draft = ""

    def waiting(self, request: Request) -> None:
        pass

    def failed(self, message: str) -> None:
        self.failure = message


class Talks:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._open: dict[str, Talk] = {}

    def find(self, session: str) -> Talk:
        """Only a session that is listed: a request cannot name any other folder."""
        if session not in self._open:
            self._open.setdefault(session, Talk(catalog.listed_session(session)))
        return self._open[session]

    async def ask(self, text: str, session: str = "", scope: tuple[str, ...] = ()) -> str:
        """Starts a conversation, follows up in one, or steers the turn under way. Returns the session."""
        talk = self.find(session) if session else self._begin()
        conversation = talk.conversation()
        agent = conversation.agent
        if not conversation.busy and agent.options.documents == self._desk.options.documents:
            if scope:
                agent.adjust(scope=scope)
            elif documents.is_narrowed(agent):
                documents.clear_scope(agent)
        # A keyless model cannot read a message, so there it waits for a turn of its own.
        (conversation.prompt if agent.options.model in KEYLESS else conversation.message)(text)
        self._open[name := session_name(talk.folder)] = talk
        return name

    async def watch(self, session: str, seq: int = 0) -> dict[str, Any]:
        talk = self.find(session)
        elsewhere = not talk.busy and talk.folder.exists() and is_running(talk.folder)
        news, state = talk.story.since(seq), talk.story.state
        return news | {
            "busy": talk.busy,
            "elsewhere": elsewhere,
            "unfinished": bool(state.turn.task) and not state.turn.done,
            "requests": talk.live.requests if talk.live else [],
            "failure": talk.failure,
            "draft": talk.draft if talk.busy else "",
            "title": catalog.title(talk.folder),
            "model": state.options.model,
            "steerable": state.options.model not in KEYLESS,
            "folders": state.options.documents,
        }

    async def stop(self, session: str) -> None:
        self.find(session).conversation().stop()

    async def resume(self, session: str) -> None:
        self.find(session).conversation().resume()

    async def decide(self, session: str, decision: Decision) -> None:
        conversation = self.find(session).conversation()
        conversation.decide(conversation.request(decision.request_id), decision)

    async def delete(self, session: str) -> list[str]:
        kept = catalog.delete(self.find(session).folder)
        del self._open[session]
        return kept

    async def close(self) -> None:
        for talk in list(self._open.values()):
            if talk.live:
                await talk.live.abandon()

    def _begin(self) -> Talk:
        folder, options = opening.new_session(), asdict(self._desk.options)
        workspace = "browser" if options.pop("browser") else "none"
        return Talk(folder, opening.new_agent(workspace, folder, **options))
