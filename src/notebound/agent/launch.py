"""One launch: the parts are put together around an open session, and the loop runs to an outcome."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, aclosing
from pathlib import Path

import msgspec

from notebound.agent.briefing import configured
from notebound.agent.loop import Loop
from notebound.agent.running import Runnable, Running
from notebound.answering.decide.outcome import Judge
from notebound.answering.decide.showing import undated
from notebound.answering.neural.meaning import by_words_alone
from notebound.base.config.options import NO_NOTEBOOK
from notebound.base.prompts import prompt
from notebound.base.system.threads import in_thread
from notebound.context.encodings import ESTIMATE, choose_counter
from notebound.context.frame import LimitTooSmall
from notebound.context.tokens import estimate_tokens, shortened
from notebound.context.window import Window
from notebound.documents.dating.period import between
from notebound.documents.library import Library
from notebound.errors import AccountError, NoteboundError, StorageError, UsageError
from notebound.models.budget import Budget
from notebound.models.protocol import ModelError, Traits
from notebound.models.summariser import Summariser
from notebound.notes.arrivals import note_arrivals
from notebound.notes.file import SessionNotes
from notebound.notes.notebook.earlier import register_session
from notebound.notes.notebook.memory import Memory
from notebound.notes.review import Reviewer
from notebound.notes.sources import Sources
from notebound.session import events as e
from notebound.session.attachments import with_files
from notebound.session.session import Session
from notebound.session.store import resume_command
from notebound.session.values import Answer
from notebound.tools.builtin.paths import users_scope
from notebound.tools.dispatch import Dispatcher
from notebound.tools.menu import Toolbox
from notebound.tools.requests import Waiting
from notebound.tools.tool import Postponed, Tool

DEFAULT_LIMIT = 16_000
LARGEST_DEFAULT_LIMIT = 64_000
"""A larger window is not filled unasked: every step pays for the whole context."""
_RECALLED, _RECALLED_TOKENS = 8, 150


class Launch:
    def __init__(self, agent: Runnable, session: Session, library: Library) -> None:
        self._agent = agent
        self._session = session
        self._state = session.state
        self._library = library
        self._sources = Sources(library, session.gate, session.folder)
        self._notes = SessionNotes(session, agent.parts.notes)
        self._window = Window(self._state, agent.parts.context)
        self._reviewer = Reviewer(self._state, self._sources, str(session.folder), agent.parts.checks)
        self._attached = 0
        self._fitted_to: int | None = None

    async def run(self) -> Answer:
        try:
            result = await self._outcome()
        finally:
            messages = self._agent.controls.messages
            while messages and not self._state.turn.finish:  # They are for whichever launch comes next.
                self._record_message()
        if self._state.turn.finish:
            self._session.record(e.AgentMessage(result.text))
        result = self._session.without_secrets(result)
        self._session.record_result(result)
        return Answer(**msgspec.structs.asdict(result))

    async def _outcome(self) -> e.TurnResult:
        controls, seconds = self._agent.controls, self._state.options.max_seconds
        resume = f"To continue: {self._agent.resume_command or resume_command(self._session.folder)}"
        last: e.Event | None = None
        try:
            async with AsyncExitStack() as stack, asyncio.timeout(seconds) as clock:
                controls.watch(clock)
                loop = await self._assemble(stack)
                async for last in await stack.enter_async_context(aclosing(loop.events())):
                    self._session.record(last)
        except Waiting:
            return await self._reviewer.partial(
                "waiting", f"Waiting for you: {self._state.progress.pending[0].what}", resume
            )
        except Postponed as postponed:
            self._session.record(last := postponed.event)
        except TimeoutError:
            if not clock.expired():
                raise
            timed_out = e.Stopped("time", f"The time cap of {seconds or 0:g} seconds was reached.")
            self._session.record(
                last := e.Stopped("user", "Stopped.") if controls.stop_requested else timed_out
            )
        except (StorageError, UsageError):
            raise
        except NoteboundError as error:
            last = e.Stopped(
                "model" if isinstance(error, ModelError) else "error",
                str(error),
                isinstance(error, AccountError),
            )
            self._session.record(last)
            resume += " --token-limit N" if isinstance(error, LimitTooSmall) else ""
        if self._state.turn.finish:
            return await self._reviewer.final(self._state.turn.finish)
        assert isinstance(last, e.StepLimit | e.Stopped)
        failed = isinstance(last, e.Stopped) and last.cause in ("model", "error")
        return await self._reviewer.partial("error" if failed else "stopped", last.reason, resume)

    async def _assemble(self, stack: AsyncExitStack) -> Loop:
        agent, session = self._agent, self._session
        before, turn = self._state.indexed, self._state.turn
        await self._index()
        if before and before != self._state.indexed and turn.last_step and not (turn.draft or turn.finish):
            session.record(e.Reminder("changed", prompt("changed")))
        self._notes.write_unconfirmed()
        self._mark_stale()
        model = agent.model
        if self._state.options.code:
            from notebound.models.code import CodeModel

            model = CodeModel(model)
        stack.push_async_callback(model.close)
        traits = await model.open(self._notify)
        for secret in traits.secrets:
            session.secrets.hide(secret)
        counter = await in_thread(lambda: choose_counter(may_download=traits.remote))
        budget = Budget(self._state.options, traits, agent.parent.budget if agent.parent else None)
        if self._state.options.summary == "model" and traits.prompted:
            self._window.summariser = Summariser(agent.model, budget, self._notify)
        self._reviewer.writes_prose = traits.writes_prose
        self._reviewer.caveat = await in_thread(self._caveat)
        if traits.writes_prose:
            from notebound.models.judge import choose_judge

            self._reviewer.entailment = choose_judge(self._state.options, budget, session)
        memory = Memory(self._state.options, self._library, self._sources, session.folder)
        await in_thread(lambda: self._remember(memory, traits))
        resources = Running(
            agent=agent,
            session=session,
            library=self._library,
            sources=self._sources,
            notes=self._notes,
            memory=memory,
            window=self._window,
            reviewer=self._reviewer,
            budget=budget,
            traits=traits,
            judge=self._answer_judge(budget),
        )
        self._reviewer.in_scope = lambda: users_scope(resources)
        dispatcher = Dispatcher(resources, agent.ask)
        toolbox = Toolbox(agent.tools, session, agent.ask)

        async def configure(needed: Sequence[str] = ()) -> None:
            if menu := await toolbox.changed_menu(stack):
                menu.require(needed)
                dispatcher.menu, resources.open_tools = menu, list(menu)
                resources.users_tools = frozenset(tool.name for tool in menu if not tool.builtin)
                self._configure(traits, counter if traits.prompted else ESTIMATE, list(menu))
            elif self._state.lowered_limit != self._fitted_to and (now := self._state.configured):
                self._fit(traits, now.counter, now.token_limit, list(dispatcher.menu))

        async def catch_up() -> None:
            await agent.controls.while_paused()
            await self._take_messages()
            await configure()
            self._notes.take_edits()

        await configure(needed=self._state.tools_awaited)
        for name in self._state.options.tool_network:
            if not dispatcher.menu.find(name):
                self._notify(f"--tool-network {name} names no tool. Give the `tool.name` of its pocket.json.")
        run_calls, review = dispatcher.run_open_calls, self._reviewer.review
        show_draft = None if self._state.options.code else session.show_draft
        return Loop(self._state, model, self._window, budget, run_calls, catch_up, review, show_draft)

    def _remember(self, memory: Memory, traits: Traits) -> None:
        """A keyless model reads no such lines. It is given them where a question asks for them."""
        turn = self._state.turn
        if self._agent.parent or self._state.options.notebook == NO_NOTEBOOK:
            return
        if self._state.options.documents:
            register_session(self._session.folder)
        if traits.prompted and not (turn.last_step or turn.recalled):
            found = memory.find(turn.task, _RECALLED)
            if lines := tuple(shortened(str(one), _RECALLED_TOKENS, estimate_tokens) for one in found):
                self._session.record(e.Recalled(lines))

    def _answer_judge(self, budget: Budget) -> Judge | None:
        if not self._state.options.judge:
            return None
        from notebound.models.judge import AnswerJudge

        return AnswerJudge(self._state.options, budget, self._session)

    def _caveat(self) -> str | None:
        options = self._state.options
        may_search = self._state.has_documents and options.model != "mock"
        caveats = [by_words_alone(options.meaning) if may_search else None]
        if self._state.has_documents and (period := between(options.after, options.before)):
            caveats.append(f"Only documents dated {period} were searched.")
            caveats.append(undated(self._library))
        return " ".join(filter(None, caveats)) or None

    def _configure(self, traits: Traits, counter: str, tools: list[Tool]) -> None:
        state = self._state
        window = traits.window
        limit = state.options.token_limit or min(window or DEFAULT_LIMIT, LARGEST_DEFAULT_LIMIT)
        if window and limit > window:
            self._notify(f"The token limit is lowered from {limit} to the model's window of {window}.")
            limit = window
        self._fit(traits, counter, limit, tools)

    def _fit(self, traits: Traits, counter: str, limit: int, tools: list[Tool]) -> None:
        self._fitted_to = self._state.lowered_limit
        now = configured(self._state, self._library, traits, counter, limit, tools)
        if now != self._state.configured:
            self._session.record(now)

    def _mark_stale(self) -> None:
        """An index that was just refreshed knows the digests. A shared one may be older than the files."""
        just_indexed = self._state.has_documents and not self._agent.parts.library
        indexed = self._library.digests() if just_indexed and self._state.notes.current else {}
        self._notes.mark_stale(lambda source: indexed.get(source) or self._sources.digest(source))

    async def _take_messages(self) -> None:
        controls = self._agent.controls
        if controls.fold_requested:
            controls.fold_requested, self._window.fold_requested = False, True
        while controls.messages:
            self._record_message()
            if self._attached < len(self._state.attached):
                await self._index()

    def _record_message(self) -> None:
        state = self._state
        text, paths = self._agent.controls.messages.popleft()
        self._session.record(e.UserMessage(*with_files(text, paths, state.options.documents, state.attached)))
        if state.configured and not state.configured.prompted:
            self._notify(f"The model {state.options.model} cannot read messages. Ask again after its answer.")

    async def _index(self) -> None:
        """Brings the index up to date, and journals the files that are left out, if they are new."""
        new, self._attached = list(self._state.attached.items())[self._attached :], len(self._state.attached)
        for name, path in new:
            if Path(path).is_file():
                self._sources.attach(name, path)
            else:
                self._notify(f"The attached file {path} is gone.")
        if not self._state.has_documents:
            return
        if new or not self._agent.parts.library:
            progress: Callable[[int, int], None] | None = self._agent.on_indexing
            await in_thread(lambda: self._library.refresh(progress))
            for warning in self._library.unmatched():
                self._session.warn(warning)
        indexed = e.Indexed(len(self._library.files()), self._library.fingerprint())
        if indexed != self._state.indexed:
            if not self._agent.parts.library:  # A shared one may show only some of the documents.
                note_arrivals(self._library)
            self._session.record(indexed)
        skipped = e.Skipped(self._library.skipped(), self._library.warnings())
        if self._session.without_secrets(skipped) != self._state.skipped:
            self._session.record(skipped)

    def _notify(self, text: str) -> None:
        self._session.record(e.Notice(text))
