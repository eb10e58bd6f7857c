"""Puts the app together and serves it on loopback."""

import secrets
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Mount, Route

from notebound.apps.servers.app import sessions, uploads
from notebound.apps.servers.app.calls import as_error, as_json, endpoint
from notebound.apps.servers.app.desk import Desk, browse
from notebound.apps.servers.app.grids import Grids
from notebound.apps.servers.app.guard import Guard
from notebound.apps.servers.app.model import Models, SmallModels
from notebound.apps.servers.app.notes import Notes
from notebound.apps.servers.app.source.viewer import Viewer
from notebound.apps.servers.app.talks import Talks
from notebound.base.config.options import Options
from notebound.documents.readers.limits import FILE_BYTES
from notebound.errors import NoteboundError, UsageError

_STATIC = Path(__file__).with_name("static")
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Named here because Windows takes them from its registry, where they are often wrong."""


class Server:
    """It listens as soon as it is made, so its address can be opened before `run`."""

    def __init__(self, options: Options, port: int = 0) -> None:
        token = secrets.token_urlsafe(24)
        app = _build(options, token)
        try:
            self._socket = socket.create_server(("127.0.0.1", port))
        except (OSError, OverflowError) as error:
            raise UsageError(f"Cannot listen on port {port}: {error}. Give another --port.") from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each reply waits for 40 ms.
        port = self._socket.getsockname()[1]
        self.address = f"http://127.0.0.1:{port}/?token={token}"
        settings = uvicorn.Config(
            Guard(app, token, port), ws="none", lifespan="on", log_level="error", timeout_graceful_shutdown=1
        )
        self._uvicorn = uvicorn.Server(settings)

    def run(self) -> None:
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def _build(options: Options, token: str) -> Starlette:
    desk = Desk(options)
    talks, models, small_models = Talks(desk), Models(desk), SmallModels(wanted=options.meaning != "off")
    notes, viewer, grids = Notes(talks), Viewer(desk, talks), Grids(desk)

    def status() -> dict[str, Any]:
        return desk.status() | {
            "model": desk.options.model,
            "small_models": small_models.status(),
            "upload_bytes": FILE_BYTES,
            "formats": list(sessions.FORMATS),
        }

    calls: dict[str, Callable[..., Any]] = {
        "status": status,
        "folders/browse": browse,
        "folders/add": desk.add,
        "folders/remove": desk.remove,
        "documents/refresh": desk.refresh,
        "documents/list": desk.documents,
        "documents/search": desk.search,
        "talk/ask": talks.ask,
        "talk/watch": talks.watch,
        "talk/stop": talks.stop,
        "talk/resume": talks.resume,
        "talk/decide": talks.decide,
        "sessions/list": sessions.listed,
        "sessions/rename": sessions.rename,
        "sessions/delete": talks.delete,
        "notes/read": notes.read,
        "notes/add": notes.add,
        "notes/change": notes.change,
        "source/show": viewer.show,
        "source/overlay": viewer.overlay,
        "source/compare": viewer.compare,
        "grid/start": grids.start,
        "grid/watch": grids.watch,
        "grid/stop": grids.stop,
        "model/describe": models.describe,
        "model/choose": models.choose,
        "model/test": models.test,
        "model/small": small_models.decide,
    }
    files: dict[str, Callable[..., Response]] = {
        "picture": viewer.picture,
        "answer": sessions.download,
        "grid": grids.download,
    }

    async def upload(request: Request) -> Response:
        kept = await uploads.keep(request.query_params.get("name", ""), request.stream())
        return as_json(str(kept.parent))

    async def page(_: Request) -> Response:
        return HTMLResponse((_STATIC / "index.html").read_text("utf-8").replace("TOKEN", token))

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        await desk.refresh()
        yield
        await grids.stop()
        await talks.close()
        viewer.close()

    routes = [
        *(Route(f"/api/{name}", endpoint(function), methods=["POST"]) for name, function in calls.items()),
        *(Route(f"/api/{name}", endpoint(function)) for name, function in files.items()),
        Route("/api/upload", upload, methods=["POST"]),
        *(_static(path) for path in _STATIC.iterdir() if path.suffix in _TYPES),
    ]
    return Starlette(
        routes=[Route("/", page), Mount(f"/{token}", routes=routes)],
        exception_handlers={NoteboundError: as_error, OSError: as_error},
        lifespan=lifespan,
    )


def _static(path: Path) -> Route:
    return Route(f"/{path.name}", lambda _: FileResponse(path, media_type=_TYPES[path.suffix]))
