"""Writing a file, in the folders that the user has named and nowhere else."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from notebound.base.config import home
from notebound.documents.library.rules import is_session
from notebound.errors import UsageError
from notebound.gate import Denied, Gate
from notebound.tools.adapters.functions import function_tool
from notebound.tools.run_context import Resources, RunContext
from notebound.tools.tool import Tool, ToolFailure

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def write_tool(folders: Sequence[str]) -> Tool:
    for folder in folders:
        if Path(folder).is_file():
            raise UsageError(f"{folder} is a file. Give --allow-write a folder.")

    def write_file(run_context: RunContext, path: str, content: str, overwrite: bool = False) -> str:
        if path.startswith("~") or path.endswith(("/", os.sep)) or _CONTROL.search(path):
            raise ToolFailure(f"{path!r} is not a file's name. Give one such as reports/summary.md.")
        resources = run_context.resources
        state = resources.session.state
        gate = Gate(read=[*state.options.documents, *state.attached.values()], write=folders)
        target = gate.check_write(Path(folders[0], path))
        _refuse_what_is_not_output(target, gate, resources)
        data = content.encode()
        try:
            if target in gate.writable or (target.exists() and not target.is_file()):
                raise ToolFailure(f"{target} is not a file. Give a file's name.")
            # The same content again is no loss, which makes a repeat after a crash safe.
            if target.exists() and not overwrite and target.read_bytes() != data:
                raise ToolFailure(f"{target} exists. Choose another name, or give overwrite=true.")
            gate.replace(target, data)
        except OSError as error:
            raise ToolFailure(f"{target} cannot be written: {error.strerror or error}.") from error
        return f"Wrote {len(data):,} bytes to {target}."

    others = f" Also allowed: {', '.join(folders[1:])}." if folders[1:] else ""
    description = f"Write a text file. The path is relative to {folders[0]}.{others}"
    return function_tool(write_file, description=description, repeatable=True, quotable=False)


def _refuse_what_is_not_output(target: Path, gate: Gate, resources: Resources) -> None:
    """An allowed folder may hold files that decide what runs next, or what counts as evidence."""
    own = (resources.session.folder, home.settings_folder(), home.sessions_folder(), home.cache_folder())
    if any(target.is_relative_to(folder.resolve()) for folder in own) or any(
        is_session(str(folder)) for folder in target.parents
    ):
        raise Denied(f"Writing {target} is not allowed: that folder holds a session or notebound's settings.")
    inner = max((root for root in gate.writable if target.is_relative_to(root)), key=lambda r: len(r.parts))
    if any(part.startswith(".") for part in target.relative_to(inner).parts):
        raise Denied(f"Writing {target} is not allowed: hidden files and folders are left alone.")
    if any(f"{tool}:".startswith(f"{target}:") for tool in resources.agent.options.tools):
        raise Denied(f"Writing {target} is not allowed: it is loaded as a tool.")
