"""Talk with the agent, and steer it while it works. This is what `notebound` alone does."""

import argparse

from notebound.apps.cli.arguments import add_agent_options
from notebound.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_agent_options(parser)


def run(arguments: argparse.Namespace) -> int:
    import asyncio
    import sys

    from notebound.base.system.streams import can_ask

    if not (can_ask() and sys.stdout.isatty()):
        raise UsageError(
            'The chat needs a terminal. In a script, use: notebound run "QUESTION" --folder DIR. '
            "`notebound --help` lists the commands."
        )
    from prompt_toolkit.patch_stdout import patch_stdout

    from notebound.agent.api import Agent
    from notebound.apps.cli.opening import new_agent, saved_agent, session_to_continue
    from notebound.apps.cli.terminal.chat import Chat

    def with_model(name: str) -> Agent:
        arguments.model = name
        return new_agent(arguments, may_ask=True)

    session = session_to_continue(arguments)
    agent = saved_agent(arguments, session) if session else new_agent(arguments, may_ask=True)
    chat = Chat(agent, with_model, fresh=arguments.fresh)
    with patch_stdout(raw=True):
        return asyncio.run(chat.hold())
