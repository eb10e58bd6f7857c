"""What the user last did in any front end: the sessions used, and the workspace and folders chosen."""

from contextlib import suppress
from pathlib import Path

from notebound.base.config.settings import Settings
from notebound.errors import UsageError

_REMEMBERED = 500


def mark_used(folder: Path) -> None:
    used = used_sessions()
    if used[:1] != [str(folder)]:
        _keep("sessions", list(dict.fromkeys([str(folder), *used]))[:_REMEMBERED])


def last_workspace() -> str | None:
    with suppress(UsageError):
        return _file().get("workspace", str, "")
    return None


def keep_workspace(name: str) -> None:
    _keep("workspace", name)


def last_folders() -> list[str]:
    with suppress(UsageError):
        return _file().get("folders", list[str], [])
    return []


def keep_folders(folders: tuple[str, ...]) -> None:
    _keep("folders", folders)


def used_sessions() -> list[str]:
    with suppress(UsageError):
        return _file().get("sessions", list[str], [])
    return []


def _keep(key: str, value: object) -> None:
    with suppress(UsageError, UnicodeError):  # A convenience is no reason to fail a run.
        _file().set(key, value)


def _file() -> Settings:
    return Settings("recent.json")
