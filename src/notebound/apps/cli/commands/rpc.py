"""Hold one new conversation over JSON lines, on stdin and stdout.

The workspace is none unless --folder or --workspace is given.
"""

import argparse

from notebound.apps.cli.arguments import add_agent_options
from notebound.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_agent_options(parser, follow_ups=False)


def run(arguments: argparse.Namespace, *, flat: bool = False) -> int:
    import asyncio

    from notebound.apps.cli.opening import new_agent
    from notebound.apps.conversation.opening import new_session
    from notebound.apps.servers.rpc.flat import FlatServer
    from notebound.apps.servers.rpc.server import Server
    from notebound.base.config.settings import Settings
    from notebound.base.system.streams import reserved_stdin, reserved_stdout

    if arguments.latest or arguments.session is not None:
        raise UsageError("rpc holds one new conversation. --continue and --session are for run and chat.")
    has_default = flat and Settings().get("workspace", str, "ask") != "ask"
    if arguments.workspace is None and arguments.folder is None and not has_default:
        arguments.workspace = "none"
    arguments.output = session = new_session(arguments.output)
    source = reserved_stdin()
    with reserved_stdout() as stdout:
        server = (FlatServer if flat else Server)(new_agent(arguments, may_ask=False), stdout)
        try:
            asyncio.run(server.serve(source, str(session)))
        except KeyboardInterrupt:
            return 130
    return 1 if server.client_gone else 0
