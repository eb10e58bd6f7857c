"""Accepting a tool in any of its forms."""

import dataclasses
import inspect
import os
from collections.abc import Mapping
from typing import Any

from notebound.base.config.options import Options
from notebound.errors import UsageError
from notebound.tools.adapters.declared import is_agent, is_langchain_tool, required_secrets
from notebound.tools.tool import Tool, Toolset


def as_tools(given: Any, options: Options) -> list[Tool | Toolset]:
    """Raises `UsageError` at once for anything that cannot be a tool."""
    if inspect.isclass(given):
        raise UsageError(f"{given.__name__} is a class. Give an instance of it as the tool.")
    if isinstance(given, Tool | Toolset):
        return [given]
    if isinstance(given, str | os.PathLike):
        from notebound.tools.adapters.loading import load

        return as_tools(load(os.fspath(given), options), options)
    if isinstance(given, list | tuple):
        return [tool for item in given for tool in as_tools(item, options)]
    if isinstance(given, Mapping):
        from notebound.tools.adapters.mcp_config import configured_servers

        return [*configured_servers(given)]
    if hasattr(given, "get_tools"):
        return _methods(given, options)
    if is_langchain_tool(given):
        from notebound.tools.adapters.langchain import langchain_tool

        return [langchain_tool(given)]
    if is_agent(given):
        return [given.as_tool()]
    if callable(given):
        from notebound.tools.adapters.functions import function_tool

        return [function_tool(given)]
    raise UsageError(
        f"{given!r} is not a tool. Give a function, an object with get_tools(), a LangChain tool, an Agent, "
        '{"mcpServers": ...}, or the path of a file that holds one.'
    )


def saved_name(given: object) -> str | None:
    """How to load this tool again in another process and folder. None for a Python object."""
    if not isinstance(given, str | os.PathLike):
        return None
    from notebound.tools.adapters.loading import locate

    return locate(os.fspath(given))


def _methods(owner: Any, options: Options) -> list[Tool | Toolset]:
    listed = owner.get_tools()
    if inspect.iscoroutine(listed):
        listed.close()
        raise UsageError(f"{type(owner).__name__}.get_tools() is async. Await it, and give its result.")
    if not (tools := as_tools(list(listed or ()), options)):
        raise UsageError(f"{type(owner).__name__}.get_tools() gave no tools. Return a list of its methods.")
    secrets = required_secrets(owner)
    return [
        dataclasses.replace(tool, secrets=(*secrets, *tool.secrets)) if isinstance(tool, Tool) else tool
        for tool in tools
    ]
