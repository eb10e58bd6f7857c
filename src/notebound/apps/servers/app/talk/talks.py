"""The page's calls about conversations."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict

from notebound.apps.conversation import catalog, opening
from notebound.apps.servers.app.desk import Desk
from notebound.apps.servers.app.stored import choices, keep_typed
from notebound.apps.servers.app.talk.story import Told
from notebound.apps.servers.app.talk.talk import Talk
from notebound.apps.servers.app.talk.unsent import Scope, next_reach, next_scope
from notebound.errors import UsageError
from notebound.notes.notebook.file import notebook_path
from notebound.session.events import Decision
from notebound.session.session import JOURNAL
from notebound.session.store import session_name
from notebound.session.values import Request


class Queued(Struct):
    id: str
    text: str
    is_steering: bool


class News(Struct):
    told: Told
    title: str
    model: str
    folders: tuple[str, ...]
    has_other_folders: bool
    """Than new questions have."""
    scope: Scope
    typed: dict[str, str]
    waiting: list[Queued]
    requests: list[Request]
    draft: str
    failure: str
    busy: bool
    elsewhere: bool
    unfinished: bool
    steerable: bool


class Talks:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._open: dict[str, Talk] = {}

    def find(self, session: str) -> Talk:
        """Only a session that is listed: a request cannot name any other folder."""
        if (talk := self._open.get(session)) and (talk.folder / JOURNAL).is_file():
            return talk
        self._open.pop(session, None)
        return self._open.setdefault(session, self._talk(catalog.listed_session(session)))

    async def ask(self, text: str, session: str = "") -> str:
        """Starts a conversation, follows up in one, or steers the turn under way. Returns the session."""
        if not session:
            return await self._begin(text)
        talk = self.find(session)
        talk.ask(text, next_reach(talk.story.catch_up(), talk.unsent.read(), self._desk.ticked().values()))
        return session

    async def watch(self, session: str, seq: int = 0) -> News:
        talk = self.find(session)
        elsewhere = talk.is_elsewhere  # First, so that a run which has just ended is read to its end.
        told, state, unsent = talk.story.since(seq), talk.story.state, talk.unsent.read()
        folders = state.options.documents
        return News(
            told=told,
            title=catalog.title(talk.folder),
            model=state.options.model,
            folders=folders,
            has_other_folders=set(folders) != set(self._desk.options.documents),
            scope=next_scope(state, unsent, self._desk.ticked().values()),
            typed=unsent.typed,
            waiting=[Queued(each.id, each.text, each.id in talk.steering) for each in unsent.waiting],
            requests=talk.live.requests if talk.live else [],
            draft=talk.draft if talk.busy else "",
            failure=talk.failure,
            busy=talk.busy,
            elsewhere=elsewhere,
            unfinished=not state.turn.done,
            steerable=talk.is_steerable,
        )

    async def keep_typed(self, box: str, text: str, session: str = "") -> None:
        with (self.find(session).unsent if session else choices()).changing() as stored:
            keep_typed(stored.typed, box, text)

    def join(self, session: str, path: Path) -> None:
        with self.find(session).unsent.changing() as unsent:
            unsent.dropped, unsent.cleared = list(dict.fromkeys([*unsent.dropped, str(path)])), False

    async def clear_scope(self, session: str) -> None:
        with self.find(session).unsent.changing() as unsent:
            unsent.cleared = True
        await self._desk.clear_ticks()

    async def stop(self, session: str) -> None:
        await self.find(session).stop()

    async def resume(self, session: str) -> None:
        self.find(session).resume()

    async def go_on(self, session: str) -> None:
        self.find(session).go_on()

    async def withdraw(self, session: str, question: str) -> None:
        self.find(session).withdraw(question)

    async def decide(self, session: str, decision: Decision) -> None:
        if not (live := self.find(session).live):
            raise UsageError("Nothing is waiting.")
        live.decide(live.request(decision.request_id), decision)

    async def delete(self, session: str) -> list[str]:
        kept = catalog.delete(self.find(session).folder)
        del self._open[session]
        return kept

    async def close(self) -> None:
        for talk in list(self._open.values()):
            await talk.stop()

    def _talk(self, folder: Path) -> Talk:
        return Talk(folder, lambda saved: opening.saved_agent(saved, max_steps=self._desk.options.max_steps))

    async def _begin(self, text: str) -> str:
        talk, options = self._talk(opening.new_session()), asdict(self._desk.arrange())
        workspace = "browser" if options.pop("browser") else "none"
        options["notebook"] = options["notebook"] or notebook_path(self._desk.options.on(self._desk.chosen))
        options["scope"] = tuple(self._desk.ticked()) or options["scope"]
        await talk.begin(opening.new_agent(workspace, talk.folder, **options), text)
        self._open[name := session_name(talk.folder)] = talk
        return name
