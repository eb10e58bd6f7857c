"""The chat: a prompt that stays open while the agent works above it."""

import re
import sys
from collections.abc import Callable, Iterable

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import InMemoryHistory

from notebound.agent.api import Agent
from notebound.apps.cli.terminal.asking import ALLOW, NO, YES, decision_from, field_prompt
from notebound.apps.cli.terminal.chat_commands import COMMANDS, Commands
from notebound.apps.cli.terminal.lines import request_text, usage_text
from notebound.apps.cli.terminal.view import View
from notebound.apps.cli.terminal.views import view_on
from notebound.apps.conversation.catalog import typed_lately
from notebound.apps.conversation.conversation import Conversation
from notebound.errors import NoteboundError
from notebound.session.events import Decision, Record, TurnResult
from notebound.session.store import read_state
from notebound.session.values import Request

_COMMAND = re.compile(r"/([a-z]+)(?:\s+(.*))?", re.DOTALL)


class _Interrupt(Exception):
    """Ctrl-C at the prompt. A KeyboardInterrupt would end the event loop, and the run with it."""


class Chat:
    def __init__(self, agent: Agent, with_model: Callable[[str], Agent], *, fresh: bool) -> None:
        self._with_model = with_model
        self._fresh = fresh
        self.view = View(sys.stdout)
        self._replies: dict[str, str] = {}
        self._progress = ""
        self._prompt: PromptSession[str] = PromptSession(
            self._prompt_text,
            history=_History(self._wants_secret),
            is_password=Condition(self._wants_secret),
            completer=WordCompleter([f"/{name}" for name in COMMANDS], sentence=True),
            complete_while_typing=False,
            reserve_space_for_menu=0,
            rprompt=self._state_text,
            interrupt_exception=_Interrupt,
        )
        self.conversation = self._open(agent)

    async def hold(self) -> int:
        """Takes lines until the user leaves. Returns the exit status."""
        self.view = view_on(sys.stdout)
        self._greet()
        try:
            return await self._take_lines()
        finally:
            await self.conversation.abandon()

    def use_model(self, name: str) -> None:
        """Only before the first question."""
        effort = self.conversation.agent.options.effort
        self.conversation = self._open(self._with_model(name))
        self.conversation.agent.adjust(effort=effort)

    def show(self, record: Record) -> None:
        self.view.show(record)
        if isinstance(result := record.data, TurnResult):
            self._show_result(result)
        self._prompt.app.invalidate()

    def waiting(self, request: Request) -> None:
        self._replies = {}
        self.view.say(request_text(request), "yellow")
        if request.kind == "approval":
            self.view.say(f"/approve session or always allows {request.scope} for longer.", "dim")
        self._prompt.app.invalidate()

    def failed(self, message: str) -> None:
        self.view.say(message, "red")

    async def _take_lines(self) -> int:
        commands = Commands(self)
        while not commands.ended:
            try:
                self._take(await self._prompt.prompt_async(), commands)
            except EOFError:
                break
            except _Interrupt:
                if self.conversation.busy:
                    self.conversation.stop()
                elif not self._prompt.default_buffer.text:
                    return 130
            except NoteboundError as error:
                self.failed(str(error))
        return 0

    def _take(self, typed: str, commands: Commands) -> None:
        command = _COMMAND.fullmatch(typed.strip())
        request = self._request
        if command and (command[1] in COMMANDS or not (request and request.prompts)):
            commands.run(command[1], command[2] or "")
        elif request and request.kind != "approval":
            self._replies[self._next_field(request)] = typed
            if self._replies.keys() >= request.prompts.keys():
                self.conversation.decide(request, Decision(values=self._replies))
        elif request and typed.strip().lower() in (*YES, *NO):
            self.conversation.decide(request, decision_from(typed))
        elif typed.strip():
            self.conversation.message(typed.strip())

    def _open(self, agent: Agent) -> Conversation:
        agent.on_indexing = self._indexing
        return Conversation(agent, self, fresh=self._fresh)

    def _greet(self) -> None:
        agent = self.conversation.agent
        place = ", ".join(agent.options.documents) or ("the web" if agent.options.browser else "no documents")
        self.view.say(f"notebound, with {agent.options.model} on {place}", "bold")
        self.view.say("Ask a question, or steer a run by typing. /help lists the commands.", "dim")
        if agent.session:
            turn = read_state(agent.session).turn
            self.view.say(f"> {turn.task}", "cyan")
            if turn.result and turn.done:
                self._show_result(turn.result)
            else:
                self.view.say("That question is unfinished. /continue takes it up.", "yellow")

    def _show_result(self, result: TurnResult) -> None:
        self.view.answer(f"\n{result.text}\n")
        hint = "" if result.status in ("answered", "not_found") else ". /continue goes on here."
        self.view.say(usage_text(result.usage) + hint, "dim")

    def _indexing(self, done: int, total: int) -> None:
        self._progress = "" if done == total else f"reading {done:,} of {total:,} files"
        self._prompt.app.invalidate()

    @property
    def _request(self) -> Request | None:
        return next(iter(self.conversation.requests), None)

    def _next_field(self, request: Request) -> str:
        return next((key for key in request.prompts if key not in self._replies), "")

    def _wants_secret(self) -> bool:
        return self._request is not None and self._request.kind == "secret"

    def _prompt_text(self) -> str:
        if (request := self._request) is None:
            # A prompt that is done stays on the screen, and a draft must not.
            return "> " if self._prompt.app.is_done else "\n".join([*self.view.draft, "> "])
        return ALLOW if request.kind == "approval" else field_prompt(request, self._next_field(request))

    def _state_text(self) -> str:
        if self._prompt.app.is_done or self._request:
            return ""
        if self.conversation.agent.controls.paused:
            return "paused"
        return (self._progress or "working") if self.conversation.busy else ""


class _History(InMemoryHistory):
    """It comes from the sessions' journals, so deleting a session leaves nothing of it here."""

    def __init__(self, secret: Callable[[], bool]) -> None:
        super().__init__()
        self._secret = secret

    def load_history_strings(self) -> Iterable[str]:
        return typed_lately()

    def append_string(self, string: str) -> None:
        if not self._secret():
            super().append_string(string)
