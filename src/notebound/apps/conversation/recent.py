"""What the user last did in any front end: the sessions used, and the workspace and folders chosen."""

import os
from contextlib import suppress
from pathlib import Path

from notebound.base.config import home
from notebound.base.config.settings import Settings
from notebound.errors import UsageError

_REMEMBERED = 500


def mark_used(folder: Path) -> None:
    used = used_sessions()
    if used[:1] != [str(folder)]:
        _keep("sessions", list(dict.fromkeys([str(folder), *used]))[:_REMEMBERED])


def forget(folder: Path) -> None:
    if str(folder) in (used := used_sessions()):
        _keep("sessions", [name for name in used if name != str(folder)])


def upgrade() -> None:
    """Release 0.1.0 left this list and its sessions open to other accounts, and kept all that was typed."""
    with suppress(OSError):
        (home.settings_folder() / "history").unlink(missing_ok=True)
        if os.name == "posix" and _file().path.stat().st_mode & 0o077:
            from notebound.session.session import JOURNAL, protect

            for folder in map(Path, used_sessions()):
                if (folder / JOURNAL).is_file():
                    protect(folder)
            home.make_private(_file().path)
    home.protect()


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
