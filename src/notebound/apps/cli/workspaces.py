"""What a new session works in: nothing, a folder of documents, or the web through a browser."""

import sys
from pathlib import Path

from notebound.apps.cli.arguments import WORKSPACES
from notebound.apps.cli.terminal.lines import printable
from notebound.apps.conversation import recent
from notebound.base.config.settings import Settings
from notebound.errors import UsageError


def choose_workspace(
    given: str | None, folder: list[str] | None, *, may_ask: bool, scholar: bool = False
) -> str:
    if given == "none" and folder is not None:
        raise UsageError("--workspace none has no documents, so --folder does not go with it. Drop one.")
    if given or folder is not None:
        return given or "project"
    settings = Settings()
    setting = settings.get("workspace", str, "ask")
    if setting in WORKSPACES:
        return setting
    if setting != "ask":
        raise UsageError(f'The setting "workspace" in {settings.path} must be ask, {", ".join(WORKSPACES)}.')
    if scholar:  # The literature is a place to work in.
        return "none"
    if not may_ask:
        raise UsageError(
            "Say where to work: --folder DIR, or --workspace none, project or browser. "
            "For a default, run: notebound set workspace NAME"
        )
    recent.keep_workspace(chosen := _ask())
    return chosen


def _ask() -> str:
    from notebound.apps.cli.terminal.asking import read_line

    last = recent.last_workspace()
    preselected = last if last in WORKSPACES else "project"
    choices = {"": preselected}
    print("Where should notebound work?", file=sys.stderr)
    for number, (name, meaning) in enumerate(WORKSPACES.items(), 1):
        choices |= {str(number): name, name: name}
        place = f": {printable(str(Path.cwd()))}" if name == "project" else ""
        print(f"{'>' if name == preselected else ' '} {number} {name:<8} {meaning}{place}", file=sys.stderr)
    while True:
        print(f"Workspace [{preselected}]: ", end="", file=sys.stderr, flush=True)
        typed = read_line()
        if typed is None:
            raise UsageError("No workspace was chosen. Give --folder DIR or --workspace NAME.")
        if chosen := choices.get(typed.strip().lower()):
            return chosen
