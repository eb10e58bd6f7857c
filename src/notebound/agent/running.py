"""An agent and its launch, as the launch itself and the agents that it starts see them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, Self

from notebound.agent.controls import Controls
from notebound.agent.parts import Parts
from notebound.models.budget import Budget
from notebound.models.protocol import Model, Traits
from notebound.session.attachments import Paths
from notebound.session.events import Record
from notebound.session.values import Answer
from notebound.tools.requests import Ask
from notebound.tools.run_context import Host, Resources, RunContext
from notebound.tools.tool import Tool, Toolset


class Runnable(Host, Protocol):
    """`Agent` is the one implementation, and describes these."""

    description: str
    model: Model
    tools: list[Tool | Toolset]
    parts: Parts
    ask: Ask | None
    controls: Controls
    parent: "Running | None"
    session: Path | None
    resume_command: str | None
    on_indexing: Callable[[int, int], None] | None

    def clone(self, *, output: str | Path | None = None) -> Self: ...

    def subscribe(self, listener: Callable[[Record], object]) -> Callable[[], None]: ...

    async def arun(self, question: str | None = None, *, files: Paths = ()) -> Answer: ...


@dataclass(kw_only=True)
class Running(Resources):
    """What tools get, and what only an agent inside a call shares with its caller."""

    agent: Runnable
    traits: Traits
    budget: Budget
    open_tools: list[Tool] = field(default_factory=list)


def caller_of(run_context: RunContext) -> Running:
    assert isinstance(run_context.resources, Running)
    return run_context.resources
