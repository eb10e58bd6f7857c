"""MCP servers as they are configured, in the `mcpServers` form that other clients use too."""

import importlib.util
import json
import os
import re
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from notebound.base.config.settings import Secrets
from notebound.errors import UsageError, missing_extra
from notebound.tools.adapters.mcp_entry import ServerEntry
from notebound.tools.tool import Tool

SERVERS = "mcpServers"
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+|/)(?::-([^}]*))?\}")
_SOUNDS_SECRET = re.compile(
    r"key|token|secret|pass|credential|authorization|cookie|(\b|_)pat$", re.IGNORECASE
)


class McpServer:
    def __init__(self, name: str, entry: ServerEntry, folder: Path | None = None) -> None:
        self._places = _places(folder or Path.cwd())
        self.name = name
        self.entry = entry

    @property
    def secrets(self) -> tuple[str, ...]:
        """The variables that have no default, and that the environment does not give."""
        variables = _VARIABLE.finditer(msgspec.json.encode(self.entry).decode())
        given = os.environ.keys() | self._places.keys()
        return tuple(found[1] for found in variables if found[2] is None and found[1] not in given)

    @property
    def url(self) -> str:
        return self._expanded()[0].url

    def open_tools(self) -> AbstractAsyncContextManager[list[Tool]]:
        from notebound.tools.adapters.mcp_client import open_server

        return open_server(self.name, *self._expanded())

    def _expanded(self) -> tuple[ServerEntry, set[str]]:
        """The entry with its variables filled in, and the values in it that must be masked."""
        secrets, entry = Secrets(), self.entry

        def value(found: re.Match[str]) -> str:
            name, default = found.groups()
            if name in self._places:
                return self._places[name]
            given = secrets.get(name) if _SOUNDS_SECRET.search(name) else None
            given = given or os.environ.get(name) or secrets.get(name) or default
            if given is None and name not in os.environ:
                raise UsageError(
                    f"The MCP server {self.name} needs the secret {name}. "
                    f"Put it in the environment, or run `notebound set --secret {name}`."
                )
            return given or ""

        def filled(text: object, key: str = "") -> str:
            whole = _VARIABLE.sub(value, str(text))
            if _SOUNDS_SECRET.search(key):
                secrets.hide(whole.rpartition(" ")[2])  # Without a scheme such as "Bearer".
            return whole

        expanded = replace(
            entry,
            command=os.path.expanduser(filled(entry.command)),  # noqa: PTH111 - pathlib would drop "./"
            args=[filled(word) for word in entry.args],
            env={key: filled(text, key) for key, text in entry.env.items()},
            cwd=entry.cwd and filled(entry.cwd),
            url=filled(entry.url),
            headers={key: filled(text, key) for key, text in entry.headers.items()},
        )
        return expanded, secrets.known


def configured_servers(
    config: Mapping[str, Any], folder: Path | None = None, only: str = ""
) -> list[McpServer]:
    """A server starts in `folder`, if there is one. With `only`, no other entry is looked at."""
    entries = config.get(SERVERS) or config.get("servers")  # VS Code's name.
    if not isinstance(entries, Mapping) or not entries:
        raise UsageError(
            f'Give MCP servers as {{"{SERVERS}": {{"NAME": {{"command": ..., "args": [...]}}}}}}.'
        )
    if importlib.util.find_spec("mcp") is None:
        raise missing_extra("An MCP server", "mcp")
    if only and only not in entries:
        raise UsageError(f"The file has no server {only}, only {', '.join(entries)}.")
    entries = {only: entries[only]} if only else entries
    servers = [McpServer(name, _entry(name, entry, folder), folder) for name, entry in entries.items()]
    if not (enabled := [server for server in servers if not server.entry.disabled]):
        raise UsageError(f'Nothing is left to start: "disabled" is set for {", ".join(entries)}.')
    return enabled


def servers_in_file(file: Path, only: str) -> list[McpServer]:
    try:
        config = msgspec.convert(json.loads(file.read_bytes()), dict[str, Any])
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise UsageError(f"{file} cannot be read as a JSON object: {error}.") from error
    return configured_servers(config, file.parent, only)


def _places(folder: Path) -> dict[str, str]:
    """The variables of Cursor and VS Code, whose files lie in a hidden folder of the workspace."""
    workspace = folder.parent if folder.name in (".cursor", ".vscode") else folder
    return {
        "workspaceFolder": str(workspace),
        "workspaceFolderBasename": workspace.name,
        "userHome": os.path.expanduser("~"),  # noqa: PTH111 - pathlib raises where there is no home
        "pathSeparator": os.sep,
        "/": os.sep,
    }


def _entry(name: str, given: object, folder: Path | None) -> ServerEntry:
    try:
        entry = msgspec.convert(given, ServerEntry)
    except msgspec.ValidationError as error:
        raise UsageError(
            f"The MCP server {name} is set up wrongly: {str(error).replace('$.', '')}."
        ) from error
    if entry.disabled:
        return entry
    if bool(entry.command) == bool(entry.url):
        raise UsageError(f'The MCP server {name} needs either a "command" or a "url".')
    if folder and not (entry.cwd or "").startswith("$"):
        return replace(entry, cwd=str(folder / (entry.cwd or "")))
    return entry
