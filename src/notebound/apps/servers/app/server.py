"""Serves the app's page and its calls on loopback."""

import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Mount, Route

from notebound.apps.servers.app.app import App
from notebound.apps.servers.app.calls import as_error, endpoint
from notebound.apps.servers.app.guard import Guard
from notebound.base.config.options import Options
from notebound.errors import NoteboundError, UsageError

_STATIC = Path(__file__).with_name("static")
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Named here because Windows takes them from its registry, where they are often wrong."""


class Server:
    """It listens as soon as it is made, so its address can be opened before `run`."""

    def __init__(self, options: Options, port: int = 0) -> None:
        token = secrets.token_urlsafe(24)
        app = _build(App(options), token)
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


def _build(app: App, token: str) -> Starlette:
    async def page(_: Request) -> Response:
        return HTMLResponse((_STATIC / "index.html").read_text("utf-8").replace("TOKEN", token))

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        await app.open()
        yield
        await app.close()

    routes = [
        *(Route(f"/api/{name}", endpoint(call), methods=["POST"]) for name, call in app.calls().items()),
        *(Route(f"/api/{name}", endpoint(file)) for name, file in app.files().items()),
        *(Route(f"/api/{name}", take, methods=["POST"]) for name, take in app.uploads().items()),
        *(_static(path) for path in _STATIC.rglob("*") if path.suffix in _TYPES),
    ]
    return Starlette(
        routes=[Route("/", page), Mount(f"/{token}", routes=routes)],
        exception_handlers={NoteboundError: as_error, OSError: as_error},
        lifespan=lifespan,
    )


def _static(path: Path) -> Route:
    name = path.relative_to(_STATIC).as_posix()
    return Route(f"/{name}", lambda _: FileResponse(path, media_type=_TYPES[path.suffix]))
