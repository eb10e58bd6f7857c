"""From an agent's name to the program that runs it."""

import os
import shutil
from importlib.util import find_spec

import msgspec
from msgspec import Struct

from notebound.base.config.settings import SECRET_ENDINGS, Secrets, Settings
from notebound.errors import UsageError, missing_extra

SETTING = "external_agents"


class Program(Struct, frozen=True, forbid_unknown_fields=True):
    command: str
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    secrets: tuple[str, ...] = ()
    """The only ones that it is given."""
    mode: str = ""
    """The session mode in which it asks before it acts. Its own settings may start it in another."""
    key_method: str = ""
    """The way of signing in that makes it use a key among its `secrets`, where it is not signed in."""

    def environment(self) -> dict[str, str]:
        plain = {name: value for name, value in os.environ.items() if not name.endswith(SECRET_ENDINGS)}
        return plain | self.keys() | self.env

    def keys(self) -> dict[str, str]:
        """OPENAI_API_KEY belongs to OPENAI_BASE_URL where that is set, so Codex must not use it."""
        elsewhere = {"OPENAI_API_KEY"} if self.key_method and os.environ.get("OPENAI_BASE_URL") else set()
        return {name: key for name in self.secrets if name not in elsewhere and (key := Secrets().get(name))}


_KNOWN = {
    "codex": Program(
        "codex-acp",
        env={"INITIAL_AGENT_MODE": "read-only"},
        secrets=("CODEX_API_KEY", "OPENAI_API_KEY"),
        key_method="api-key",
    ),
    "claude": Program(
        "claude-agent-acp", secrets=("ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"), mode="default"
    ),
}


def find_program(name: str) -> Program:
    if not (find_spec("acp") and find_spec("mcp")):
        raise missing_extra("An external agent", "agent")
    programs = _KNOWN | Settings().get(SETTING, dict[str, Program], {})
    if name not in programs:
        raise UsageError(
            f"There is no agent {name!r}, only {', '.join(programs)}. Add it with: "
            f"""notebound set {SETTING}.{name} '{{"command": ..., "args": [...]}}'"""
        )
    program = programs[name]
    if found := shutil.which(program.command):
        return msgspec.structs.replace(program, command=os.path.abspath(found))  # noqa: PTH100 - keeps a link
    install = f"Run: npm install -g @agentclientprotocol/{program.command}"
    advice = install if program is _KNOWN.get(name) else f"Correct the setting {SETTING}.{name}."
    raise UsageError(f"The agent {name} needs {program.command}, which is not on the PATH. {advice}")
