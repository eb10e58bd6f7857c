"""Where notebound keeps things for the user. `NOTEBOUND_HOME` moves all but the models into one folder."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs


def sessions_folder() -> Path:
    return _base(platformdirs.user_data_path) / "sessions"


def notebooks_folder() -> Path:
    return sessions_folder().with_name("notebooks")


def dropped_folder() -> Path:
    """Holds copies of the files that were dropped on the app."""
    return sessions_folder().with_name("dropped")


def grids_folder() -> Path:
    """Holds the grids that were given no file of their own."""
    return sessions_folder().with_name("grids")


def app_folder() -> Path:
    """Holds what was chosen, typed and checked in the app."""
    return sessions_folder().with_name("app")


def cache_folder() -> Path:
    """Holds only what can be made again, so it is safe to delete."""
    return _base(platformdirs.user_cache_path) / "cache"


def models_folder() -> Path:
    """The small models are large downloads, so `NOTEBOUND_HOME` does not move them."""
    chosen = os.environ.get("NOTEBOUND_MODELS")
    return (
        Path(chosen).expanduser().absolute()
        if chosen
        else platformdirs.user_cache_path("notebound") / "models"
    )


def settings_folder() -> Path:
    return _base(platformdirs.user_config_path)


def protect() -> None:
    """Closes all that is kept here to other accounts, whichever release made it."""
    folders = (sessions_folder(), grids_folder(), dropped_folder(), app_folder(), cache_folder())
    for path in (*folders, settings_folder() / "settings.json"):
        make_private(path)


def make_private(path: Path) -> None:
    """A disk that has no permissions, or a file of someone else's, is left as it is."""
    with suppress(OSError):
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o7700)


def _base(platform_default: Callable[[str], Path]) -> Path:
    home = os.environ.get("NOTEBOUND_HOME")
    return Path(home).expanduser().absolute() if home else platform_default("notebound")
