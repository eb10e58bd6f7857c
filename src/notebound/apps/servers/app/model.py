"""Choosing the model and testing it, storing its key, and fetching the small models."""

import asyncio
from typing import Any
from urllib.parse import urlsplit

from notebound.answering.neural.catalogue import FOR_QUESTIONS, missing
from notebound.answering.neural.meaning import has_been, is_first_time
from notebound.answering.neural.runtime import no_runtime
from notebound.apps.servers.app.desk import Desk
from notebound.base.config.options import KEYLESS
from notebound.base.config.settings import Secrets, Settings
from notebound.base.system.threads import in_thread
from notebound.errors import NoteboundError, UsageError
from notebound.models import load_model
from notebound.models.hosted.endpoint import PROVIDERS, find_endpoint
from notebound.session.masking import masked


class Models:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def describe(self, name: str = "") -> dict[str, Any]:
        """Where a model runs and whether it has its key. The key itself never goes to the page."""
        name = name.strip() or self._desk.options.model
        entries = list(Settings().get("models", dict[str, object], {}))
        facts = {"name": name, "providers": list(PROVIDERS), "entries": entries}
        if name in KEYLESS:
            return facts
        endpoint = find_endpoint(name)
        key = endpoint.server.key
        return facts | {
            "host": urlsplit(endpoint.server.base_url).netloc,
            "remote": endpoint.remote,
            "key": key,
            "has_key": bool(key and Secrets().get(key)),
        }

    def choose(self, name: str, key: str = "") -> None:
        """For new conversations, here and in the terminal."""
        name = name.strip()
        variable = "" if name in KEYLESS else find_endpoint(name).server.key
        if key.strip() and not variable:
            raise UsageError(f"{name} takes no key. Leave that field empty.")
        if key.strip():
            Secrets().set(variable, key.strip())
        Settings().set("model", name)
        self._desk.options = self._desk.options.updated(model=name)

    async def test(self) -> object:
        from notebound.models.hosted.checkup import examine
        from notebound.models.hosted.model import HostedModel

        model = await in_thread(lambda: load_model(self._desk.options))
        if not isinstance(model, HostedModel):
            return []
        return [masked(finding, Secrets().known) async for finding in examine(model, lambda _: None)]


class SmallModels:
    def __init__(self, *, wanted: bool) -> None:
        is_new = wanted and bool(missing(FOR_QUESTIONS)) and not has_been("asked")
        self._offered = is_new and not no_runtime()
        self._fetching = self._failure = ""
        self._task: asyncio.Task[None] | None = None

    def status(self) -> dict[str, Any]:
        models = missing(FOR_QUESTIONS)
        return {
            "missing": len(models),
            "megabytes": sum(model.megabytes for model in models),
            "offered": self._offered,
            "fetching": self._fetching,
            "failure": self._failure,
        }

    async def decide(self, fetch: bool) -> None:
        is_first_time("asked")  # Not at the start: the page shows the offer only once it has a folder.
        self._offered, self._failure = False, (no_runtime() or "") if fetch else ""
        if fetch and not self._fetching and not self._failure:
            self._fetching = "Starting"
            self._task = asyncio.create_task(in_thread(self._fetch))

    def _fetch(self) -> None:
        from notebound.answering.neural.prepare import prepare

        try:
            for number, model in enumerate(models := missing(FOR_QUESTIONS), 1):
                self._fetching = f"Fetching {number} of {len(models)}: {model.name}"
                prepare(model)
        except (NoteboundError, OSError) as error:
            self._failure = str(error)
        finally:
            self._fetching = ""
