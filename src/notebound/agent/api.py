"""The Python interface: `research` for one question, and `Agent` for everything more."""

import asyncio
import copy
from collections.abc import AsyncIterator, Callable, Iterable
from pathlib import Path
from typing import Any, Self

from msgspec.structs import asdict, replace

from notebound.agent.controls import Controls
from notebound.agent.launch import Launch
from notebound.agent.parts import Parts
from notebound.agent.running import Running
from notebound.answering.neural.meaning import is_ready
from notebound.answering.process import PROCESS
from notebound.base.config.options import ADJUSTABLE, EXTERNAL, Options
from notebound.base.config.paths import resolved
from notebound.base.config.settings import Secrets
from notebound.base.system.threads import run_sync
from notebound.documents.dating.period import between
from notebound.documents.library import Library
from notebound.errors import StorageError, UsageError
from notebound.gate import Denied, Gate
from notebound.models import load_model
from notebound.models.protocol import Model
from notebound.session import store
from notebound.session.attachments import Paths, existing_files
from notebound.session.events import Decision, Record
from notebound.session.session import ListenerFailed, Session
from notebound.session.turns import begin_turn
from notebound.session.values import Answer, Remember
from notebound.tools.adapters.declare import as_tools, saved_name
from notebound.tools.builtin.switched import switched_on
from notebound.tools.core import CORE
from notebound.tools.menu import Menu
from notebound.tools.requests import Ask, decline, record_decision
from notebound.tools.tool import Tool, Toolset


def research(
    question: str,
    folder: Paths | None = None,
    output: str | Path | None = None,
    model: str | Model = "builtin",
    tools: Iterable[object] = (),
    max_steps: int | None = None,
    token_limit: int | None = None,
    *,
    fresh: bool = False,
    **options: Any,
) -> Answer:
    """Answer a question from the documents in `folder`, which may be a list.

    The same call again resumes unfinished work.
    Wrong usage raises `UsageError`. Every other outcome is an answer, so look at its `status`.
    """
    options = {"ask": decline, "max_steps": max_steps, "token_limit": token_limit, **options}
    return Agent(folder, output=output, model=model, tools=tools, **options).run(question, fresh=fresh)


class Agent:
    """One conversation. Its first question starts or resumes a session, and later ones add turns.

    `options` are the fields of `Options`. `ask` is called when a tool needs the user; with none, the run
    ends as "waiting", and goes on after `approve`, `reject` or `reply`. `name` and `description` are what
    another agent sees when this one is its tool.
    """

    def __init__(
        self,
        folder: Paths | None = None,
        *,
        output: str | Path | None = None,
        model: str | Model = "builtin",
        tools: Iterable[object] = (),
        ask: Ask | None = None,
        name: str = "researcher",
        description: str = "",
        parts: Parts | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(model, str) and not hasattr(model, "reply"):
            raise UsageError(f'{model!r} is not a model. Give a name, such as "builtin", or a Model.')
        named = model if isinstance(model, str) else model.name
        self.options = Options().updated(folder=folder, model=named, **options)
        between(self.options.after, self.options.before)  # Refuses what is no date.
        if self.options.meaning == "on":
            is_ready("on")  # Refuses now, before a session begins.
        self.model = load_model(self.options) if isinstance(model, str) else model
        self._model_named = isinstance(model, str)
        self.ask = ask
        self.name = name
        self.description = description
        self.parts = parts or Parts()
        self.tool_state: dict[str, Any] = {}
        self._secrets = Secrets()
        self._begin_conversation(output)

        menu = CORE if self.parts.menu is None else self.parts.menu
        self.tools: list[Tool | Toolset] = [tool for item in menu for tool in as_tools(item, self.options)]
        self.tools += switched_on(self.options)
        if self.options.agents:
            from notebound.agent.delegate import delegate

            self.tools.append(delegate)
        if self.options.code:
            from notebound.tools.code_mode.run import code_tool

            self.tools.append(code_tool())
        for tool in tools if isinstance(tools, Iterable) and not isinstance(tools, str) else [tools]:
            self.add_tool(tool)

    def _begin_conversation(self, output: str | Path | None) -> None:
        self.controls = Controls()
        self.on_indexing: Callable[[int, int], None] | None = None
        """Called with the files read so far and in all, while the index is brought up to date."""
        self.session: Path | None = None
        """The session's folder, once there is one."""
        self.parent: Running | None = None
        """The launch that started this agent, if one did. Its question is then a model's, not the user's."""
        self.resume_command: str | None = None
        """What a partial answer tells the user to run. By default, `notebound run --session ID`."""
        self._output = resolved(output) if output else None
        self._listeners: list[Callable[[Record], None]] = []
        self._open: Session | None = None
        self._running = False
        store.check_folders(self.options.documents, self._output)

    @classmethod
    def open(cls, session: str | Path, **changes: Any) -> "Agent":
        """The agent of a session, by id or folder, with its saved model, documents and options.

        The limit, the caps and `effort` may be given anew, and `folder` if the documents have moved.
        Python objects cannot be saved, so a model or tools that were given as objects must be given again.
        """
        folder = store.find_session(session)
        options = replace(store.read_state(folder).options, max_steps=None)
        changes = {key: value for key, value in changes.items() if value is not None}
        if "folder" in changes:
            options = store.relocated(options, changes.pop("folder"))
        saved = asdict(options)
        _refuse_fixed(changes.keys() & saved.keys() - {"model", "tools"})
        tools = [*saved["tools"], *changes.get("tools", ())]
        arguments: dict[str, Any] = {**saved, **changes, "tools": tools}
        agent = cls(**arguments)
        agent.session = folder
        return agent

    def clone(self, *, output: str | Path | None = None) -> Self:
        """An agent for another conversation, with the same documents, model, tools and options."""
        clone = copy.copy(self)
        clone.tools, clone.tool_state = list(self.tools), dict(self.tool_state)
        if self._model_named:  # A hosted model is open for one launch at a time.
            clone.model = load_model(self.options)
        clone._begin_conversation(output)
        return clone

    def run(self, question: str | None = None, *, files: Paths = (), fresh: bool = False) -> Answer:
        """Work until there is an outcome. With no question, resume. `files` are attached as documents."""
        return run_sync(self.arun(question, files=files, fresh=fresh))

    async def arun(self, question: str | None = None, *, files: Paths = (), fresh: bool = False) -> Answer:
        if self._running:
            raise UsageError("This agent is running already. Steer it with send(), or make another.")
        if question is not None and not question.strip():
            raise UsageError("The question is empty. Say what you want to know.")
        attached = existing_files(files)
        folder = self._choose_folder(question, fresh)
        self._running = True
        try:
            with self._session_in(folder, fresh=fresh) as session:
                following = self.session == folder and not fresh
                self.session, self._open = folder, session
                done = begin_turn(session, question, attached, self.options, follow_up=following)
                return done or await Launch(self, session, self._library(folder)).run()
        except ListenerFailed as failure:
            raise failure.error from None
        except (StorageError, Denied) as error:
            return Answer("error", str(error), session=str(folder))
        finally:
            self._open, self._running = None, False
            self.controls.release()

    async def events(
        self, question: str | None = None, *, files: Paths = (), fresh: bool = False
    ) -> AsyncIterator[Record]:
        """Run, and yield each journal record as it is written. A launch's last is its `turn_result`."""
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[Record | None] = asyncio.Queue()
        unsubscribe = self.subscribe(lambda record: loop.call_soon_threadsafe(queue.put_nowait, record))
        running = asyncio.ensure_future(self.arun(question, files=files, fresh=fresh))
        running.add_done_callback(lambda _: queue.put_nowait(None))
        last = None
        try:
            while record := await queue.get():
                yield (last := record)
            if running.result().status == "error" and (last is None or last.event != "turn_result"):
                raise StorageError(running.result().text)
        finally:
            unsubscribe()
            running.cancel()
            await asyncio.wait([running])

    def subscribe(self, listener: Callable[[Record], object]) -> Callable[[], None]:
        """Call `listener` with each record as it is written. Returns a function that ends that."""

        def tell(record: Record) -> None:
            listener(record)

        self._listeners.append(tell)
        return lambda: self._listeners.remove(tell)

    def add_tool(self, tool: object) -> None:
        """It is offered from the next step."""
        external = tool if isinstance(tool, str) and tool.startswith(EXTERNAL) else None
        name = external or saved_name(tool)
        if name in self.options.tools:
            return
        if external:
            from notebound.agent.delegate import external_delegate

            added: list[Tool | Toolset] = [external_delegate(external)]
        else:
            added = as_tools(name or tool, self.options)
        Menu(item for item in (*self.tools, *added) if isinstance(item, Tool))  # Refuses a clash of names.
        self.tools += added
        if name:
            self.options = self.options.updated(tools=[*self.options.tools, name])

    def as_tool(self) -> Tool:
        """What another agent gets when this one is among its `tools`."""
        from notebound.agent.consult import agent_tool

        return agent_tool(self)

    def adjust(self, **changes: Any) -> None:
        """Change `effort` for the next step, or the limit, caps, `scope` or `meaning` for the next launch."""
        _refuse_fixed(changes.keys())
        options = self.options.updated(**changes)
        between(options.after, options.before)
        self.options = options
        if self._model_named and (adjust := getattr(self.model, "adjust", None)):
            adjust(self.options)

    def send(self, text: str, *, files: Paths = ()) -> None:
        """Steer the turn under way. The model sees the message at its next step."""
        self.controls.messages.append((text, existing_files(files)))

    def pause(self) -> None:
        self.controls.paused = True

    def unpause(self) -> None:
        self.controls.paused = False

    def compact(self) -> None:
        """Fold before the next step."""
        self.controls.fold_requested = True

    def stop(self) -> None:
        """End the launch under way as "stopped". It can be resumed."""
        if self._running:
            self.controls.stop()

    def approve(self, request_id: str, remember: Remember = "once") -> None:
        self._decide(Decision(True, remember, request_id=request_id))

    def reject(self, request_id: str, reason: str = "") -> None:
        self._decide(Decision(False, reason=reason, request_id=request_id))

    def reply(self, request_id: str, values: dict[str, str]) -> None:
        """Answer a tool's question, with a value for each key of the request's `prompts`."""
        self._decide(Decision(values=values, request_id=request_id))

    def _decide(self, decision: Decision) -> None:
        if self.session is None:
            raise UsageError("Nothing is waiting: this agent has not run yet.")
        if self._open:
            record_decision(self._open, decision)
            return
        with self._session_in(self.session) as session:
            record_decision(session, decision)

    def _choose_folder(self, question: str | None, fresh: bool) -> Path:
        if question is None:
            if fresh or not self.session:
                raise UsageError("There is no session to resume. Give a question, or open a session.")
            return self.session
        if self.session and not fresh:
            return self.session
        return self._output or store.session_for(question, self.options, fresh=fresh)

    def _session_in(self, folder: Path, *, fresh: bool = False) -> Session:
        gate = self.parts.gate or Gate(self.options.documents, [folder])
        secrets = self.parent.session.secrets if self.parent else self._secrets
        session = Session(folder, gate, secrets, fresh=fresh)
        session.listeners = self._listeners
        return session

    def _library(self, session: Path) -> Library:
        return self.parts.library or PROCESS.library(self.options, session)


def _refuse_fixed(names: Iterable[str]) -> None:
    if fixed := sorted(set(names) - set(ADJUSTABLE)):
        raise UsageError(f"A session keeps its {', '.join(fixed)}. Start a new one to change that.")
