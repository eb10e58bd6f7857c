"""Show or change a setting, or store a secret.

With no KEY, all settings are shown. VALUE is read as JSON where it is JSON, and is otherwise text.
"""

import argparse
import difflib
import getpass
import json
import os
import re
import sys
from typing import Any, Literal

import msgspec

from notebound.apps.cli.terminal.lines import printable
from notebound.base.aliases import SETTINGS, our_setting
from notebound.base.config.options import Amount, Count
from notebound.errors import NoteboundError, UsageError

_TABLES = ("models", "mcpServers", "tools", "auth", "external_agents")
"""Settings that hold entries by name. `models.NAME` is one entry."""
_KINDS: dict[str, tuple[Any, str]] = {
    "agents": (bool, "true or false"),
    "always_ask": (bool, "true or false"),
    "approved": (list[str], "a JSON list of texts"),
    "chromium_sandbox": (bool, "true or false"),
    "sandbox_memory_mb": (Count, "a whole number above 0"),
    "sandbox_runtime": (Literal["podman", "docker", "bubblewrap"], "podman, docker or bubblewrap"),
    "sandbox_seconds": (Amount, "a number above 0"),
    "workspace": (
        Literal["ask", "none", "project", "browser", "display", "apps", "desktop"],
        "ask, none, project, browser, display, apps or desktop",
    ),
}
_UNCHECKED = ("brave_url", "chromium", "model", "searxng_url", "small_models")
_SCHOLARLY = ("arxiv_url", "crossref_url", "europepmc_url", "openalex_url", "semanticscholar_url")
KNOWN = (*_TABLES, *_KINDS, *_UNCHECKED, *_SCHOLARLY, *SETTINGS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "key",
        metavar="KEY",
        nargs="?",
        help="a setting, one entry such as mcpServers.NAME, or a secret's name",
    )
    add("value", metavar="VALUE", nargs="?", help="leave it out to see the setting")
    add("--secret", action="store_true", help="store the secret KEY, typed unseen or read from stdin")
    add("--own", action="store_true", help="KEY is for your own tools, though it looks like a misspelt one")
    add("--unset", action="store_true", help="remove the setting or the secret")


def run(arguments: argparse.Namespace) -> int:
    key, value = arguments.key, arguments.value
    if key == "" or (arguments.unset and (key is None or value is not None)):
        raise UsageError("Give a KEY, and with --unset no VALUE.")
    if arguments.secret:
        _secret(key, value, arguments.unset)
    elif arguments.unset:
        _change(key, None)
    elif value is not None:
        if _steps(key)[0] not in KNOWN and not arguments.own:
            _question_unknown(key)
        _change(key, _parsed(value))
    else:
        _show(key)
    return 0


def _question_unknown(key: str) -> None:
    """A key that is like none of ours is taken to be for the user's own tools."""
    from notebound.base.config.settings import Settings

    if key in Settings().all():
        return
    in_our_group = key.startswith(tuple(f"{alias.partition('.')[0]}." for alias in SETTINGS))
    begun = [known for known in KNOWN if in_our_group and known.startswith(key)]
    for written in (key, key.partition(".")[0]):
        if near := begun or difflib.get_close_matches(written.lower(), KNOWN, 1, 0 if in_our_group else 0.82):
            raise UsageError(
                f"There is no setting {key}. The nearest is {near[0]}. If it is for your own tool, add --own."
            )
    _say(f"{key} is not one of notebound's settings. Only your own tools will read it.")


def _show(key: str | None) -> None:
    from notebound.base.config.settings import Settings

    settings = Settings()
    value: object = settings.all()
    if key is None:
        _say(f"The settings in {settings.path}:")
    elif key not in settings.all():
        key = our_setting(key)[0]
    for name in _steps(key) if key else ():
        if not isinstance(value, dict) or name not in value:
            raise NoteboundError(f"{key} is not set.")
        value = value[name]
    print(printable(value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)))


def _change(key: str, value: object) -> None:
    from notebound.base.config.settings import Settings

    settings = Settings()
    key, value = our_setting(key, value)
    top, *entry = _steps(key)
    done = "Removed" if value is None else "Set"
    if entry:
        entries = settings.get(top, dict[str, object], {}) | {entry[0]: _entry(top, entry[0], value)}
        value = {name: item for name, item in entries.items() if item is not None} or None
    elif top in _TABLES and not isinstance(value, dict | None):
        raise UsageError(f"{top} holds entries by name. Set one with: notebound set {top}.NAME VALUE")
    elif top in _KINDS and value is not None:
        _check(top, value)
    settings.set(top, value)
    for alias in SETTINGS.keys() & settings.all().keys():
        if our_setting(alias)[0] == key:
            settings.set(alias, None)
    _say(f"{done} {key} in {settings.path}.")


def _entry(table: str, name: str, value: object) -> object:
    if table == "tools" and isinstance(value, str):
        from notebound.tools.adapters.loading import locate

        return locate(value)
    if table == "auth" and value is not None:
        from notebound.outside.signin.grants import checked_service

        checked_service(name, value)
    if table == "models" and value is not None:
        from notebound.models.hosted.endpoint import checked_entry

        checked_entry(name, value)
    return value


def _check(key: str, value: object) -> None:
    kind, wanted = _KINDS[key]
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise UsageError(f"{key} is {wanted}. Nothing was changed.") from None


def _secret(name: str | None, value: str | None, unset: bool) -> None:
    from notebound.base.config.settings import Secrets

    secrets = Secrets()
    if name is None:
        for stored in secrets.store.all():
            print(printable(stored))
        return
    if value is not None or not re.fullmatch(r"[\w.-]+", name):
        raise UsageError(
            "Give the secret's name alone: a value on the command line would stay in the shell's history. "
            "You are asked for it, or it is read from stdin."
        )
    if not unset:
        value = (getpass.getpass(f"{name}: ") if sys.stdin.isatty() else sys.stdin.read()).strip()
        if not value:
            raise UsageError(f"No value was given, so {name} is unchanged.")
    secrets.set(name, value)
    _say(f"{'Removed' if unset else 'Stored'} {name} in {secrets.store.path}.")
    if os.environ.get(name):
        _say(f"{name} is also set in the environment, which comes first.")


def _steps(key: str) -> list[str]:
    return key.split(".", 1) if key.partition(".")[0] in _TABLES else [key]


def _parsed(text: str) -> object:
    try:
        value = json.loads(text)
    except ValueError as error:
        if text.lstrip().startswith(("{", "[")):
            raise UsageError(
                f"That is not valid JSON: {error}. Put it in single quotes for the shell."
            ) from error
        return text
    # A version such as 1.10 would not survive as a number, and NaN is not JSON.
    return text if isinstance(value, float) and repr(value) != text else value


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)
