"""From the command line's arguments to an agent."""

import argparse
from pathlib import Path

from notebound.agent.api import Agent
from notebound.apps.cli.arguments import flag_of, given_options
from notebound.apps.cli.small_models import fetch_small_models
from notebound.apps.cli.workspaces import choose_workspace
from notebound.apps.conversation import catalog, opening
from notebound.base.config.options import ADJUSTABLE
from notebound.base.system.streams import can_ask
from notebound.errors import UsageError
from notebound.session.store import find_session


def session_to_continue(arguments: argparse.Namespace) -> Path | None:
    if arguments.latest or arguments.session is not None:
        return catalog.chosen_session(arguments.session)
    return None


def new_agent(arguments: argparse.Namespace, *, may_ask: bool) -> Agent:
    if "" in (arguments.folder or ()):
        raise UsageError("--folder is empty. Give a path, or . for this folder.")
    arguments.workspace = choose_workspace(
        arguments.workspace, arguments.folder, may_ask=may_ask, scholar=bool(arguments.scholar)
    )
    agent = opening.new_agent(arguments.workspace, arguments.output, **given_options(arguments))
    if (
        may_ask
        and agent.options.documents
        and agent.options.meaning == "auto"
        and agent.options.model != "mock"
    ):
        fetch_small_models(ask=True)
    return agent


def saved_agent(arguments: argparse.Namespace, folder: Path) -> Agent:
    options = given_options(arguments)
    fixed = [name for name in ("workspace", "output", "fresh") if getattr(arguments, name)]
    if fixed := [name for name in options if name not in (*ADJUSTABLE, "folder")] + fixed:
        raise UsageError(
            f"{', '.join(map(flag_of, fixed))}: only for a new session. One that goes on keeps its model, "
            f"folder, tools and settings. It takes anew only {', '.join(map(flag_of, ADJUSTABLE))}."
        )
    return opening.saved_agent(folder, **options)


def agent_for_turn(arguments: argparse.Namespace) -> Agent:
    if session := session_to_continue(arguments):
        return saved_agent(arguments, session)
    if arguments.question is not None:
        return new_agent(arguments, may_ask=can_ask() and not arguments.json)
    if arguments.output is None:
        raise UsageError("Give a question, or --continue to resume the session used last.")
    session, arguments.output = find_session(Path(arguments.output).expanduser().absolute()), None
    return saved_agent(arguments, session)
