"""A folder or git URL with a pocket.json, as a tool whose every call runs in a sandbox."""

import re
from pathlib import Path

from notebound.errors import UsageError
from notebound.options import Options
from notebound.tools.tool import Tool, Toolset

_GIT = re.compile(r"git\+|git://|ssh://|[\w.-]+@[\w.-]+:|https://github\.com/|\w+://.*\.git/?(#|$)")


def is_sandboxed(source: str) -> bool:
    return bool(_GIT.match(source)) or Path(source).expanduser().is_dir()


def sandboxed_tool(source: str, options: Options) -> Tool | Toolset:
    raise UsageError(f"{source} cannot be run: there is no sandbox runtime.")
