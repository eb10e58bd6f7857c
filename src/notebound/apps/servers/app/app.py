"""Puts the app's parts together, and lists every call that the page can make."""

from collections.abc import Awaitable, Callable
from typing import Any, get_args

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from notebound.apps.servers.app import dropped
from notebound.apps.servers.app.browsing import browse
from notebound.apps.servers.app.calls import as_json
from notebound.apps.servers.app.check.checks import Checks
from notebound.apps.servers.app.desk import Desk, Shelf
from notebound.apps.servers.app.grid.grids import Grids
from notebound.apps.servers.app.holdings import Holdings
from notebound.apps.servers.app.model.choice import Models
from notebound.apps.servers.app.model.small import Fetch, SmallModels
from notebound.apps.servers.app.notebook.notebooks import Notebooks
from notebound.apps.servers.app.source.viewer import Viewer
from notebound.apps.servers.app.stored import choices
from notebound.apps.servers.app.talk import history
from notebound.apps.servers.app.talk.notes import Notes
from notebound.apps.servers.app.talk.talks import Talks
from notebound.base.config.options import Options
from notebound.documents.readers.limits import FILE_BYTES

_IF_TAKEN: dict[str, dropped.IfTaken] = {name: name for name in get_args(dropped.IfTaken)}


class Status(Struct):
    shelf: Shelf
    typed: dict[str, str]
    model: str
    small_models: Fetch
    upload_bytes: int


class App:
    def __init__(self, options: Options) -> None:
        self._desk = desk = Desk(options)
        self._talks, self._history = Talks(desk), history.History()
        self._notes, self._grids = Notes(self._talks), Grids(desk)
        self._models, self._small_models = Models(desk), SmallModels(wanted=options.meaning != "off")
        self._checks = Checks(desk)
        self._viewer = Viewer(self._holdings)
        self._notebooks = Notebooks(desk, self._talks, self._viewer, self._holdings)

    def calls(self) -> dict[str, Callable[..., Any]]:
        """Each takes and gives JSON."""
        desk, talks, notes, grids, models = self._desk, self._talks, self._notes, self._grids, self._models
        return {
            "status": self._status,
            "typed": talks.keep_typed,
            "folders/browse": browse,
            "folders/add": desk.add,
            "folders/remove": desk.remove,
            "documents/refresh": desk.refresh,
            "documents/list": desk.documents,
            "documents/search": desk.search,
            "documents/tick": desk.tick,
            "documents/clear": desk.clear_ticks,
            "documents/delete": desk.delete_dropped,
            "talk/ask": talks.ask,
            "talk/watch": talks.watch,
            "talk/stop": talks.stop,
            "talk/resume": talks.resume,
            "talk/go": talks.go_on,
            "talk/withdraw": talks.withdraw,
            "talk/clear": talks.clear_scope,
            "talk/decide": talks.decide,
            "sessions/list": self._history.listed,
            "sessions/rename": history.rename,
            "sessions/formats": history.formats,
            "sessions/delete": talks.delete,
            "notes/read": notes.read,
            "notes/add": notes.add,
            "notes/change": notes.change,
            "notes/delete": notes.delete,
            "source/show": self._viewer.show,
            "source/overlay": self._viewer.overlay,
            "source/compare": self._viewer.compare,
            "notebook/watch": self._notebooks.watch,
            "notebook/outdated": self._notebooks.outdated,
            "notebook/keep": self._notebooks.keep,
            "notebook/passage": self._notebooks.keep_passage,
            "notebook/add": self._notebooks.add,
            "notebook/edit": self._notebooks.edit,
            "notebook/move": self._notebooks.move,
            "notebook/remove": self._notebooks.remove,
            "notebook/refresh": self._notebooks.refresh,
            "notebook/stop": self._notebooks.stop,
            "notebook/formats": self._notebooks.formats,
            "check/list": self._checks.listed,
            "check/watch": self._checks.watch,
            "check/claim": self._checks.claim,
            "check/outdated": self._checks.is_outdated,
            "check/again": self._checks.again,
            "check/stop": self._checks.stop,
            "check/delete": self._checks.delete,
            "grid/list": grids.listed,
            "grid/start": grids.start,
            "grid/resume": grids.resume,
            "grid/watch": grids.watch,
            "grid/cell": grids.cell,
            "grid/stop": grids.stop,
            "grid/delete": grids.delete,
            "model/chosen": models.chosen,
            "model/describe": models.describe,
            "model/list": models.offered,
            "model/choose": models.choose,
            "model/forget": models.forget_key,
            "model/test": models.test,
            "model/cancel": models.cancel,
            "model/small": self._small_models.decide,
        }

    def files(self) -> dict[str, Callable[..., Response]]:
        return {
            "picture": self._viewer.picture,
            "answer": history.download,
            "grid": self._grids.download,
            "memo": self._notebooks.download,
            "fact-check": self._checks.download,
        }

    def uploads(self) -> dict[str, Callable[[Request], Awaitable[Response]]]:
        return {"upload": self._drop, "draft": self._take_draft}

    async def open(self) -> None:
        await self._desk.refresh()
        await self._small_models.take_up()

    async def close(self) -> None:
        await self._models.cancel()
        await self._small_models.close()
        await self._grids.stop()
        await self._checks.stop()
        await self._notebooks.stop()
        await self._talks.close()
        self._viewer.close()

    async def _status(self) -> Status:
        shelf, model = await self._desk.shelf(), self._desk.options.model
        return Status(shelf, choices().read().typed, model, self._small_models.status(), FILE_BYTES)

    async def _drop(self, request: Request) -> Response:
        """Gives the name that the file got, or null if the user must say what becomes of its namesake."""
        query = request.query_params
        if_taken = _IF_TAKEN.get(query.get("if_taken", ""), "ask")
        path = await dropped.keep(
            query.get("name", ""), request.stream(), if_taken, ocr=self._desk.options.ocr
        )
        if path:
            await self._desk.welcome(path)
            if session := query.get("session"):
                self._talks.join(session, path)
        return as_json(path and path.name)

    async def _take_draft(self, request: Request) -> Response:
        query = request.query_params
        return as_json(
            await self._checks.take(query.get("name", ""), request.stream(), query.get("check", ""))
        )

    def _holdings(self, within: str) -> Holdings:
        kind, _, name = within.partition(":")
        if kind == "session":
            talk = self._talks.find(name)
            return Holdings.of(talk.story.catch_up(), talk.folder)
        others = {
            "grid": self._grids.holdings,
            "notebook": self._notebooks.holdings,
            "check": self._checks.holdings,
        }
        return others[kind](name) if kind in others else Holdings(self._desk.options)
