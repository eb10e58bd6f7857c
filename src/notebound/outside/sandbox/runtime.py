"""What a runtime does for a tool: it builds a snapshot, and runs each call on a clean copy of it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from notebound.outside.sandbox.limits import Limits

PROXY_VARIABLES = tuple(
    name
    for kind in ("http", "https", "ftp", "all", "no")
    for name in (f"{kind}_proxy", f"{kind.upper()}_PROXY")
)


@dataclass(frozen=True)
class Invocation:
    stdin: bytes
    limits: Limits
    network: bool = False
    variables: dict[str, str] = field(default_factory=dict)
    secrets: dict[str, str] = field(default_factory=dict, repr=False)
    """Variables too, but they are kept off command lines, which other users can read."""


class Runtime(Protocol):
    """One serves one tool. A snapshot is a folder of its own in the cache. Failures are `SandboxError`s."""

    name: str
    identity: str
    """A snapshot is built again when this changes."""
    caveats: list[str]
    """What it cannot enforce on this machine."""

    async def build(self, snapshot: Path) -> None:
        """Build the tool, whose files are in `snapshot / "tool"`."""

    async def run(self, snapshot: Path, invocation: Invocation) -> str:
        """What the tool printed. Nothing of the call is left running, even when it is cancelled."""

    async def holds(self, snapshot: Path) -> bool:
        """False when a part of the snapshot that is kept elsewhere has gone."""
        return True

    async def close(self) -> None:
        return None


class Builder(Runtime, Protocol):
    """A runtime that can run commands, and so can build a module for one that cannot."""

    async def build_files(self, snapshot: Path) -> None:
        """Run the build command, and leave what it made in `snapshot / "tool"`."""
