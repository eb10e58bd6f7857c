"""Which model has which role, and whether it is there. This module imports nothing heavy."""

import hashlib
import shutil
import sys
import tomllib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from notebound.base.config import home
from notebound.base.config.settings import Settings
from notebound.errors import UsageError, command_line

SETTING = "small_models"
RECIPE = 2
"""Prepared models are kept under this: raise it with any change to how they are prepared."""
POOLING = "1_Pooling/config.json"
"""Where an embedder says how its tokens' vectors become one. One of ours needs it listed in `files`."""

# In a clone, the program is in a `.venv` that nobody has activated.
_OFF_PATH = not shutil.which("notebound") and shutil.which("notebound", path=Path(sys.executable).parent)
SETUP = command_line(_OFF_PATH or "notebound", "setup")


class Local(msgspec.Struct, frozen=True):
    """A model that runs here. `name` is its name on the Hugging Face Hub, or its folder."""

    name: str
    purpose: str = ""
    megabytes: int = 0
    optional: bool = False
    revision: str = "main"
    """The commit on the Hub that holds `files`."""
    files: dict[str, str] = {}
    """The SHA-256 of each file. A model that the user names has none."""

    @property
    def folder(self) -> Path:
        """Where it is once prepared. The folder appears whole or not at all."""
        version = hashlib.sha256(repr((self.name, self.files, RECIPE)).encode()).hexdigest()[:12]
        return home.models_folder() / f"{Path(self.name).name}-{version}"


class Remote(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A model behind a server that the user names. `key` is the name of a secret."""

    url: str
    model: str
    key: str = ""


_DEFAULTS = msgspec.convert(
    tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text("utf-8")), dict[str, Local]
)
ROLES = tuple(_DEFAULTS)
FOR_QUESTIONS = tuple(role for role in ROLES if not _DEFAULTS[role].optional)
_MAY_BE_REMOTE = ("embedder", "reranker", "multilingual")


def chosen(role: str) -> Local | Remote:
    """The model that the settings name for the role, or else ours."""
    named = Settings().get(SETTING, dict[str, str | Remote], {})
    # Stored settings may have the two rerankers of 0.1.0, of which this one had the last word.
    named = {"reranker" if name == "referee" else name: named[name] for name in sorted(named, reverse=True)}
    if unknown := sorted(named.keys() - set(ROLES)):
        raise UsageError(f'The setting "{SETTING}" has no role {unknown[0]}. There are: {", ".join(ROLES)}.')
    model, default = named.get(role), _DEFAULTS[role]
    if isinstance(model, Remote) and role not in _MAY_BE_REMOTE:
        raise UsageError(
            f'The {role} in the setting "{SETTING}" cannot be a server. Give a name or a folder.'
        )
    if isinstance(model, str) and model != default.name:
        return Local(model, default.purpose)
    return model if isinstance(model, Remote) else default


def takes_the_adapter(model: Local) -> bool:
    """The judge's adapter fits our model of entailment alone, be it from the Hub or from a user's folder."""
    described = hashlib.sha256((model.folder / "config.json").read_bytes()).hexdigest()
    return described == _DEFAULTS["entailment"].files["config.json"]


def missing(roles: Iterable[str]) -> list[Local]:
    """The models that `notebound setup` has yet to prepare."""
    local = {model.folder: model for model in map(chosen, roles) if isinstance(model, Local)}
    return [model for folder, model in local.items() if not folder.is_dir()]
