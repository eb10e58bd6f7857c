"""What a tool is, whatever form it was given in."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from notebound.documents.library import Library
from notebound.errors import ToolFailure as ToolFailure
from notebound.evidence.values import RowSum
from notebound.session.events import StepLimit, Stopped, ToolSpec
from notebound.session.values import Draft, Image, Shown
from notebound.tools.run_context import RunContext

DEFAULT_SECONDS = 120.0
Arguments = dict[str, Any]


class Postponed(BaseException):
    """A call met a cap or a failing server. The launch ends, and the call stays open for the next one."""

    def __init__(self, event: StepLimit | Stopped) -> None:
        self.event = event


@dataclass(frozen=True)
class Output:
    """A result with more than text. `data` is that same text's content as JSON, for keyless models."""

    text: str
    data: object = None
    read: tuple[str, ...] = ()
    """The sources whose words it shows."""
    leads: tuple[str, ...] = ()
    """The sources that it only names."""
    draft: Draft | None = None
    quotable: bool = True
    """False where this one result only echoes what the model gave."""
    shown: tuple[Shown, ...] = ()
    """Where in those sources. A quote that stands in several places is cited at the one that was read."""
    scope: tuple[str, ...] = ()
    images: tuple[Image, ...] = ()
    searched: tuple[str, ...] | None = None
    row_sums: tuple[RowSum, ...] = ()


@dataclass(frozen=True)
class PauseForInput:
    """Return it to ask the user. The tool is called again with the replies in `run_context.replies`.

    With `secret`, each key names a secret, and the reply goes to the secret store instead.
    """

    prompts: dict[str, str]
    secret: bool = False


PauseForInputResult = PauseForInput


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON schema."""
    run: Callable[[Arguments, RunContext], Awaitable[object]]
    validate: Callable[[Arguments], Arguments] = dict
    """Gives the arguments for `run`, or raises `ToolFailure`."""
    read_only: bool | None = None
    """True: it runs beside others, and again after a crash. False: the user is asked first.
    None: it runs unasked, since the user put it on the menu, but never twice."""
    repeatable: bool = False
    """Safe to run again after a crash, although it does not only read."""
    permit: Callable[[Arguments, RunContext], Awaitable[None]] | None = None
    """The tool's own say before it starts. It may raise `Denied`, or await `approve`."""
    timeout: float | None = DEFAULT_SECONDS
    secrets: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    """Names that are accepted and not offered."""
    quotable: bool = True
    """False where a result may echo the model's own words, which must never pass for evidence."""
    origin: str = ""
    """Where it comes from, so that "always" does not allow another tool of the same name."""
    offered: bool = True
    """False keeps its schema out of the request. It can still be called."""
    extra: bool = False
    """It is not offered at a small limit. The last of them on the menu go first."""
    builtin: bool = False
    """It gives way to the user's own tool of that name."""
    instructions: str = ""
    """Added to the agent's own, once for all the tools that share them."""
    is_of_use: Callable[[Library], bool] = lambda _: True
    """A language model is offered it only for documents that call for it."""
    for_dates: dict[str, Any] = field(default_factory=dict)
    """The schemas of parameters that are offered only where the documents have dates."""

    @property
    def spec(self) -> ToolSpec:
        return ToolSpec(self.name, self.description, self.parameters)

    @property
    def dated_spec(self) -> ToolSpec:
        if not self.for_dates:
            return self.spec
        properties = self.parameters["properties"] | self.for_dates
        return ToolSpec(self.name, self.description, self.parameters | {"properties": properties})


@runtime_checkable
class Toolset(Protocol):
    """Tools that are known only once something is started, such as an MCP server.

    One that needs secrets in order to start has a `name` and `secrets`, like a tool.
    """

    def open_tools(self) -> AbstractAsyncContextManager[list[Tool]]:
        """Entered at the start of each launch, and left at its end."""
