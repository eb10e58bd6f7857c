"""Where notebound keeps things for the user. `NOTEBOUND_HOME` moves all but the models into one folder."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs


def sessions_folder() -> Path:
    return _base(platformdirs.user_data_path) / "sessions"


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


def _base(platform_default: Callable[[str], Path]) -> Path:
    home = os.environ.get("NOTEBOUND_HOME")
    return Path(home).expanduser().absolute() if home else platform_default("notebound")
