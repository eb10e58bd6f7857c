"""The user's settings and secrets: two JSON files in the settings folder."""

import json
import os
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from filelock import FileLock

from notebound.base.aliases import SETTINGS, our_setting
from notebound.base.config import home
from notebound.errors import UsageError
from notebound.gate import Gate

FORMAT = 1
SECRET_ENDINGS = ("_API_KEY", "_ACCESS_KEY", "_TOKEN", "_SECRET", "_PASSWORD")
T = TypeVar("T")


class Settings:
    """A JSON object on disk, read at each use so that other processes' changes show."""

    def __init__(self, name: str = "settings.json") -> None:
        self.path: Path = home.settings_folder() / name

    def all(self) -> dict[str, Any]:
        try:
            values = json.loads(self.path.read_bytes().strip() or b"{}")
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, RecursionError) as error:
            raise UsageError(f"{self.path} cannot be read: {error}. Correct or remove it.") from error
        if not isinstance(values, dict):
            raise UsageError(f"{self.path} must hold one JSON object. Correct or remove it.")
        if values.pop("format", FORMAT) != FORMAT:
            raise UsageError(f"{self.path} is in a newer format. Upgrade notebound to use it.")
        return values

    def get(self, key: str, kind: type[T], default: T) -> T:
        stored = self.all()
        aliased = dict(our_setting(alias, stored[alias]) for alias in SETTINGS if alias in stored)
        try:
            return msgspec.convert((aliased | stored).get(key, default), kind, from_attributes=True)
        except msgspec.ValidationError as error:
            raise UsageError(f'The setting "{key}" in {self.path} is wrong: {error}.') from error

    def set(self, key: str, value: object) -> None:
        """Store a JSON value. None removes the key."""
        if key == "format":
            raise UsageError('"format" names the version of the file itself. Choose another key.')
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock")):
                values = {"format": FORMAT, **self.all(), key: value}
                if value is None:
                    del values[key]
                content = json.dumps(values, indent=2, ensure_ascii=False) + "\n"
                Gate(write=[self.path]).replace(self.path, content.encode(), private=True)
        except OSError as error:
            raise UsageError(f"{self.path} cannot be written: {error.strerror}.") from error


class Secrets:
    """Secrets come from the environment, or else from a file that only the user can read."""

    def __init__(self) -> None:
        self.store = Settings("secrets.json")
        # Local servers are given short dummy keys such as "ollama", which are ordinary words too.
        keys = [value for name, value in os.environ.items() if name.endswith(SECRET_ENDINGS)]
        self.known: set[str] = {key for key in keys if len(key) >= 10}
        """Every value to mask."""
        for value in self.store.all().values():
            if isinstance(value, dict):  # A sign-in.
                for name in ("access_token", "refresh_token", "client_secret"):
                    self.hide(str(value.get(name, "")))
            self.hide(str(value))

    def get(self, name: str) -> str | None:
        value = os.environ.get(name) or self.store.get(name, str, "")
        self.hide(value)
        return value or None

    def set(self, name: str, value: str | None) -> None:
        self.hide(value or "")
        self.store.set(name, value)

    def hide(self, value: str) -> None:
        """Mask this value from now on. One of under four characters would be found everywhere."""
        if len(value) >= 4:
            self.known = self.known | {value}


def with_default_model(options: dict[str, Any]) -> dict[str, Any]:
    """Every front end takes the model from the settings, unless the user names one. The library does not."""
    if "model" in options:
        return options
    return {**options, "model": _nano_model() or Settings().get("model", str, "builtin")}


def _nano_model() -> str:
    """A repository's name is served by Hugging Face, unless OPENAI_BASE_URL names another server."""
    name, server = os.environ.get("NANO_MODEL", "").strip(), os.environ.get("OPENAI_BASE_URL", "")
    at_the_hub = not server or server.startswith("https://router.huggingface.co/")
    return f"hf:{name}" if at_the_hub and "/" in name.partition(":")[0] else name
