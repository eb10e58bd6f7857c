"""What a running tool can reach."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from notebound.answering.decide.outcome import Judge
from notebound.base.config.options import Options
from notebound.base.config.settings import Settings
from notebound.context.window import Window
from notebound.documents.library import Library
from notebound.gate import Denied
from notebound.notes.file import SessionNotes
from notebound.notes.notebook.memory import Memory
from notebound.notes.review import Reviewer
from notebound.notes.sources import Sources
from notebound.session.events import Result, SecretUsed, ToolProgress, ToolSpec
from notebound.session.session import Session
from notebound.session.values import Call, Request
from notebound.tools.requests import Requests

_QUICKLY_LISTED = 2000


class Host(Protocol):
    """The `Agent` whose tool is running, as far as a tool has use for it."""

    name: str
    options: Options
    tool_state: dict[str, Any]

    @property
    def parent(self) -> "Resources | None": ...

    def add_tool(self, tool: object) -> None: ...

    def send(self, text: str) -> None: ...

    def stop(self) -> None: ...


class ModelTraits(Protocol):
    """Those of the model's `Traits` by which a tool shapes its result."""

    @property
    def prompted(self) -> bool: ...

    @property
    def images(self) -> bool: ...


@dataclass(frozen=True)
class ToolResult:
    """Progress, for a tool to yield. The user sees it, and the model does not."""

    agent: str
    name: str
    result: object
    logged: bool = False
    """True where `log` made it, and so has told the user already."""


@dataclass(kw_only=True)
class Resources:
    """The parts of a launch that built-in tools work with. They are not a public interface."""

    agent: Host
    session: Session
    library: Library
    sources: Sources
    notes: SessionNotes
    memory: Memory
    window: Window
    reviewer: Reviewer
    traits: ModelTraits
    judge: Judge | None = None
    """The language model that `--judge` names, as one who says whether a passage answers."""
    settings: Settings = field(default_factory=Settings)
    users_tools: frozenset[str] = frozenset()
    """The names on the menu that are not built in."""
    refreshed: float = field(default_factory=time.monotonic)

    def current_library(self, seconds: float = 10) -> Library:
        """The library, looked over for changed files: a large one, only if that was `seconds` ago."""
        if time.monotonic() - self.refreshed >= seconds or len(self.library.files()) <= _QUICKLY_LISTED:
            self.library.refresh()
            self.refreshed = time.monotonic()
        return self.library

    def library_has_changed(self) -> bool:
        """Looks a large library over now, as it must be before a tool says that no document has something."""
        before = self.library.fingerprint()
        is_large = len(self.library.files()) > _QUICKLY_LISTED
        return is_large and self.current_library(seconds=0).fingerprint() != before


class RunContext:
    """Given to a tool's parameter named `run_context`, which the model does not see.

    Its properties and methods are public. Its plain attributes are for the built-in tools.
    """

    def __init__(
        self,
        resources: Resources,
        call: Call,
        allowance: int,
        requests: Requests,
        offered: tuple[ToolSpec, ...],
        run_inner: Callable[[Call], Awaitable[Result]],
    ) -> None:
        self.resources = resources
        self.call = call
        self.allowance = allowance
        """The tokens that this result may take before it is paged."""
        self.count: Callable[[str], int] = resources.window.frame.count
        self.requests = requests
        self.offered = offered
        self.run_inner = run_inner
        """Calls another tool, through the gate."""

    @property
    def agent(self) -> Host:
        return self.resources.agent

    @property
    def agent_name(self) -> str:
        return self.agent.name

    @property
    def state(self) -> dict[str, Any]:
        """Shared by the agent's tools while its process lives. Replies from the user are set here too."""
        return self.agent.tool_state

    @property
    def replies(self) -> dict[str, str]:
        """What the user answered to this call's `PauseForInput`, by key."""
        return self.requests.replies(self.call.id)

    def get_setting(self, key: str, default: Any = None) -> Any:
        """A reply to this call's pause, or else the stored setting, or else what `state` holds."""
        return (self.state | self.resources.settings.all() | self.replies).get(key, default)

    get = get_setting

    def set_setting(self, key: str, value: object) -> None:
        self.resources.settings.set(key, value)

    def get_secret(self, name: str, default: str | None = None) -> str | None:
        """From the environment or the secret store. Its value is masked in results and events."""
        session = self.resources.session
        if name not in session.state.secrets_used:
            session.record(SecretUsed(name))
        secret = session.secrets.get(name) or default
        session.secrets.hide(secret or "")
        return secret

    def log(self, text: object = "", *more: object) -> ToolResult:
        """Tell the user. The model does not see it."""
        session = self.resources.session
        said = session.without_secrets(" ".join(map(str, (text, *more))))[:2000]
        session.record(ToolProgress(self.call.id, self.call.name, said))
        return ToolResult(self.agent_name, self.call.name, said, logged=True)


async def approve(run_context: RunContext, what: str, scope: str = "") -> None:
    """For a tool's `permit`: return once the user allows `what`, and raise `Denied` otherwise.

    The user may allow all of `scope` for longer. By default that is every call of this tool.
    """
    call = run_context.call
    request = Request("", call.id, call.name, "approval", what, scope=scope or call.name)
    decision = await run_context.requests.decide(request)
    if not decision.approved:
        raise Denied(f"Not approved, so it was not run. {decision.reason}".strip())
