"""Accepting a tool in any of its forms."""

from notebound.errors import UsageError
from notebound.options import Options
from notebound.tools.functions import function_tool
from notebound.tools.tool import Tool, Toolset


def as_tools(given: object, options: Options) -> list[Tool | Toolset]:
    """Raises `UsageError` at once for anything that cannot be a tool."""
    if isinstance(given, Tool | Toolset):
        return [given]
    if callable(given):
        return [function_tool(given)]
    raise UsageError(f"{given!r} is not a tool. Give a function with type hints and a docstring.")


def saved_name(given: object) -> str | None:
    """How to load this tool again in another process and folder. None for a Python object."""
    return None
