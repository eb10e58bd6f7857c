"""A plain function as an endpoint: its parameters are checked by their types, and its result is JSON.

The page's JavaScript is checked against those same types, by scripts/check_page.py.
"""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from notebound.apps.servers.app.wording import for_the_page
from notebound.base.system.threads import in_thread
from notebound.errors import UsageError

CALL_BYTES = 20_000_000


def endpoint(function: Callable[..., Any]) -> Callable[[Request], Awaitable[Response]]:
    """An async function runs on the event loop, as conversations do, and any other in a thread."""
    fields: list[Any] = [
        (name, given.annotation) if given.default is given.empty else (name, given.annotation, given.default)
        for name, given in inspect.signature(function).parameters.items()
    ]
    parameters = msgspec.defstruct("Parameters", fields)

    async def call(request: Request) -> Response:
        try:
            given = msgspec.json.decode(await _body(request)) if request.method == "POST" else None
            checked = msgspec.convert(given or dict(request.query_params), parameters, strict=False)
        except msgspec.DecodeError as error:
            raise UsageError(f"The request is wrong: {error}. Reload the page.") from error
        arguments = msgspec.structs.asdict(checked)
        if inspect.iscoroutinefunction(function):
            result = await function(**arguments)
        else:
            result = await in_thread(lambda: function(**arguments))
        return result if isinstance(result, Response) else as_json(result)

    return call


def as_json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


async def as_error(_: Request, error: Exception) -> Response:
    return as_json({"error": for_the_page(str(error))}, 400)


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > CALL_BYTES:
            raise UsageError(f"That is over the limit of {CALL_BYTES // 10**6} MB. Add long text as a file.")
    return bytes(body)
