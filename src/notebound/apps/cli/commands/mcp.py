"""Serve a folder's search, checked notes and research to another assistant, over MCP.

The client starts this command and talks to it on standard input and output. The model, the limits and the
tools apply to its `research` tool.
"""

import argparse
from importlib.util import find_spec

from notebound.apps.cli.arguments import (
    add_document_options,
    add_model_options,
    add_notebook_option,
    add_tool_options,
    session_options,
)
from notebound.errors import missing_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", metavar="DIR", help="keep the client's notes here, from start to start")
    add_document_options(parser, required=True)
    add_notebook_option(parser)
    add_model_options(parser)
    add_tool_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if find_spec("mcp") is None:
        raise missing_extra("The MCP server", "mcp")
    import asyncio

    from notebound.apps.servers.mcp.server import McpService

    asyncio.run(McpService(session_options(arguments), arguments.output).serve())
    return 0
