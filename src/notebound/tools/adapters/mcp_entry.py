"""One server among the `mcpServers` of a configuration."""

import msgspec

from notebound.base.config.options import Amount
from notebound.tools.tool import DEFAULT_SECONDS


class ServerEntry(msgspec.Struct, frozen=True):
    """Other clients' own keys are passed over."""

    command: str = ""
    args: list[str] = []
    env: dict[str, str | int] = {}
    cwd: str | None = None
    url: str = ""
    headers: dict[str, str] = {}
    type: str = ""
    disabled: bool = False
    timeout_seconds: Amount = DEFAULT_SECONDS

    @property
    def speaks_sse(self) -> bool:
        """Cursor's entries have no type, and such a server's path ends so by convention."""
        return self.type == "sse" or (
            not self.type and self.url.partition("?")[0].rstrip("/").endswith("/sse")
        )
