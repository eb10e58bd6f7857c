"""Choosing the model and its server, storing its key, and testing it."""

import asyncio
import os
from typing import Any, Literal
from urllib.parse import urlsplit

from msgspec import Struct

from notebound.apps.servers.app.desk import Desk
from notebound.apps.servers.app.wording import for_the_page
from notebound.base.config.options import EXTERNAL, KEYLESS, Count
from notebound.base.config.settings import Secrets, Settings
from notebound.base.system.threads import in_thread
from notebound.documents.library.records import short_hash
from notebound.errors import UsageError
from notebound.models import load_model
from notebound.models.hosted.checkup import Finding, examine
from notebound.models.hosted.endpoint import PROVIDERS, Endpoint, checked_entry, endpoint_of, find_endpoint
from notebound.models.hosted.model import HostedModel
from notebound.models.hosted.windows import listed_models
from notebound.session.masking import masked

_TYPED = "TYPED_"
"""How the name of a key begins that was typed for one address."""


class Wanted(Struct):
    """The form, as it is filled in."""

    provider: str
    """One of the providers, a keyless model, an entry in the settings, or empty for a server at `address`."""
    model: str = ""
    address: str = ""
    window: Count | None = None


class Chosen(Struct):
    wanted: Wanted
    providers: list[str]
    entries: list[str]


class Served(Struct):
    """The key itself never goes to the page."""

    host: str
    remote: bool
    key: Literal["stored", "environment", "none"]
    """Where the key that would be sent comes from."""
    variable: str


class Models:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._test: asyncio.Task[list[Finding]] | None = None

    def chosen(self) -> Chosen:
        """The entries that the form itself can show are not offered by name."""
        entries = [name for name in _entries() if not _as_form(name)]
        name = self._desk.options.model
        entries += [name] * name.startswith(EXTERNAL)
        return Chosen(_as_form(name) or Wanted(name), list(PROVIDERS), entries)

    def describe(self, wanted: Wanted) -> Served:
        endpoint = _endpoint(*_entry(wanted))
        host, variable = urlsplit(endpoint.server.base_url).netloc, endpoint.server.key
        if variable and os.environ.get(variable):
            return Served(host, endpoint.remote, "environment", variable)
        return Served(host, endpoint.remote, "stored" if Secrets().get(variable) else "none", variable)

    async def offered(self, wanted: Wanted, key: str = "") -> list[str]:
        """The models that the server lists."""
        from notebound.models.hosted.connection import Connection

        endpoint = _endpoint(*_entry(wanted))
        connection = Connection(endpoint, _checked_key(key) or Secrets().get(endpoint.server.key))
        try:
            names = sorted(str(listed.get("id")) for listed in await listed_models(connection))
        finally:
            await connection.close()
        if not names:
            raise UsageError(
                f"{endpoint.server.base_url} listed no models. Check that the server runs there, and its key."
            )
        return names

    def choose(self, wanted: Wanted, key: str = "") -> None:
        """For new conversations, here and in the terminal."""
        name = wanted.provider
        if _is_hosted(name):
            if not (wanted.model.strip() or name in _entries()):
                raise UsageError("Type the model's name, or list the server's models and choose one.")
            name, entry = _entry(wanted)
            endpoint = _endpoint(name, entry)
            if key := _checked_key(key):
                variable = endpoint.server.key
                if not variable or os.environ.get(variable):  # The environment would come first.
                    variable = entry["key"] = _typed_variable(endpoint)
                Secrets().set(variable, key)
            _keep_entries(_entries() | {name: entry})
        Settings().set("model", name)
        self._desk.options = self._desk.options.updated(model=name)

    def forget_key(self, wanted: Wanted) -> None:
        variable = _endpoint(*_entry(wanted)).server.key
        Secrets().set(variable, None)
        if variable.startswith(_TYPED):
            entries = _entries()
            for entry in entries.values():
                if entry.get("key") == variable:
                    del entry["key"]
            _keep_entries(entries)

    async def test(self) -> list[Finding]:
        await self.cancel()
        self._test = test = asyncio.create_task(self._examine())
        await asyncio.wait([test])
        return [Finding("test", "note", "You cancelled it.")] if test.cancelled() else test.result()

    async def cancel(self) -> None:
        if self._test:
            self._test.cancel()

    async def _examine(self) -> list[Finding]:
        model = await in_thread(lambda: load_model(self._desk.options))
        if not isinstance(model, HostedModel):
            return []
        findings = [masked(finding, Secrets().known) async for finding in examine(model, lambda _: None)]
        return [Finding(each.subject, each.verdict, for_the_page(each.text)) for each in findings]


def _is_hosted(name: str) -> bool:
    return name not in KEYLESS and not name.startswith(EXTERNAL)


def _entries() -> dict[str, dict[str, Any]]:
    return Settings().get("models", dict[str, dict[str, Any]], {})


def _keep_entries(entries: dict[str, dict[str, Any]]) -> None:
    """An entry that says no more than its name is left out."""
    telling = {name: entry for name, entry in entries.items() if entry != {"model": name}}
    Settings().set("models", telling or None)


def _entry(wanted: Wanted) -> tuple[str, dict[str, Any]]:
    """The model's name, and its entry for the settings, which keeps whatever else the user put there."""
    entries, model = _entries(), wanted.model.strip() or "any"
    if wanted.provider in entries and wanted.provider not in PROVIDERS:
        return wanted.provider, entries[wanted.provider]
    own = {"model": f"{wanted.provider}:{model}"}
    if not wanted.provider:
        own = {"model": model, "base_url": _address(wanted.address)}
    name = own["model"] if wanted.provider else f"{model}@{urlsplit(own['base_url']).netloc}"
    entry: dict[str, Any] = entries.get(name, {}) | own | {"window": wanted.window}
    entry = {field: value for field, value in entry.items() if value is not None}
    if str(entry.get("key", _TYPED)).startswith(_TYPED):  # A typed key serves every model at its address.
        entry.pop("key", None)
        if Secrets().get(variable := _typed_variable(_endpoint(name, entry))):
            entry["key"] = variable
    return name, entry


def _as_form(name: str) -> Wanted | None:
    entry = _entries().get(name, {})
    provider, _, model = name.partition(":")
    if provider in PROVIDERS and entry.get("model", name) == name and "base_url" not in entry:
        return Wanted(provider, model, window=entry.get("window"))
    if "base_url" in entry and name == f"{entry.get('model')}@{urlsplit(entry['base_url']).netloc}":
        return Wanted("", entry["model"], entry["base_url"], entry.get("window"))
    if name not in _entries() and _is_hosted(name) and os.environ.get("OPENAI_BASE_URL"):
        return Wanted("openai", find_endpoint(name).model)
    return None


def _endpoint(name: str, entry: dict[str, Any]) -> Endpoint:
    return endpoint_of(name, checked_entry(name, entry))


def _address(typed: str) -> str:
    """As people type one: "localhost:8081" is http://localhost:8081/v1."""
    if not (address := typed.strip().rstrip("/").removesuffix("/chat/completions")):
        raise UsageError("Type the server's address, such as 127.0.0.1:8080.")
    address = address if "://" in address else f"http://{address}"
    try:
        return address if urlsplit(address).path else f"{address}/v1"
    except ValueError as error:
        raise UsageError(f"{typed!r} is not an address. Write it like 127.0.0.1:8080.") from error


def _typed_variable(endpoint: Endpoint) -> str:
    return f"{_TYPED}{short_hash(endpoint.server.base_url).upper()}_API_KEY"


def _checked_key(key: str) -> str:
    if not ((key := key.strip()).isascii() and key.isprintable()):
        raise UsageError("That holds characters that no key has. Copy the key again.")
    return key
