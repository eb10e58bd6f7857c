"""From what the user chose in a front end to an agent, on a new session or on one that exists."""

from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from notebound.agent.api import Agent
from notebound.apps.conversation import recent
from notebound.base.config.options import Options
from notebound.base.config.paths import resolved
from notebound.base.config.settings import Settings, with_default_model
from notebound.errors import UsageError
from notebound.session import events as e
from notebound.session.store import session_for
from notebound.tools.requests import decline


def new_agent(workspace: str, output: str | Path | None = None, **options: Any) -> Agent:
    """`workspace` is as for --workspace. What `options` leave open comes from the settings."""
    if workspace == "project":
        options.setdefault("folder", ".")
    if workspace in ("display", "apps", "desktop"):
        options["screen"] = workspace
    elif options.get("apps"):
        raise UsageError("--app goes with --workspace display or apps.")
    options.setdefault("agents", Settings().get("agents", bool, False))
    return _tracked(Agent(output=output, browser=workspace == "browser", **with_default_model(options)))


def unattended_agent(options: Options, **arguments: Any) -> Agent:
    """For a batch or another program: nobody approves anything, and --continue never takes its session."""
    return Agent(**asdict(options) | arguments, ask=decline)


def new_session(output: str | Path | None = None) -> Path:
    """The folder for a session that must be named before its first question."""
    return resolved(output or session_for("", Options(), fresh=True))


def saved_agent(session: Path, **changes: Any) -> Agent:
    agent = Agent.open(session, **changes)
    recent.mark_used(session)
    return _tracked(agent)


def _tracked(agent: Agent) -> Agent:
    """Makes its session the one for --continue whenever the user speaks to it."""

    def track(record: e.Record) -> None:
        if agent.session and isinstance(record.data, e.Start | e.TurnStart | e.Resumed | e.UserMessage):
            recent.mark_used(agent.session)

    agent.subscribe(track)
    return agent
