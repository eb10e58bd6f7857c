"""The tools that `--web` and the browser workspace switch on."""

from notebound.options import Options
from notebound.tools.tool import Tool, Toolset


def web_tools(options: Options) -> list[Tool | Toolset]:
    return []
