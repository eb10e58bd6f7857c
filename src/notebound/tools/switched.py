"""The built-in tools that are offered only when an option switches them on."""

from notebound.options import Options
from notebound.tools.tool import Tool, Toolset


def switched_on(options: Options) -> list[Tool | Toolset]:
    return []
