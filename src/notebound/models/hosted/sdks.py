"""The client of the SDK that a server calls for, anthropic or openai. Only that one is imported."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

import httpx2

from notebound.base.config.network import transport_for
from notebound.models.hosted.endpoint import Endpoint

_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "user-agent"}
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Sdk:
    """The two SDKs have the same raw `get` and `post`, and errors of the same names."""

    module: Any
    client: Any
    options: dict[str, Any]
    """For each request."""


def open_sdk(endpoint: Endpoint, key: str, on_response: Callable[[httpx2.Response], Awaitable[None]]) -> Sdk:
    claude = endpoint.server.api == "messages"
    module = import_module("anthropic" if claude else "openai")
    http = httpx2.AsyncClient(
        transport=transport_for(endpoint.server.base_url),
        event_hooks={"request": [partial(_own_headers, endpoint, key)], "response": [on_response]},
    )
    make = partial(module.AsyncAnthropic, open_telemetry=False) if claude else module.AsyncOpenAI
    client = make(
        base_url=endpoint.server.base_url,
        api_key=key,
        max_retries=0,
        timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
        http_client=http,
    )
    return Sdk(module, client, {"headers": _no_telemetry(client, module.omit)})


def _no_telemetry(client: Any, omit: object) -> dict[str, object]:
    added = ["X-Stainless-Retry-Count", "X-Stainless-Read-Timeout", "X-Stainless-Timeout"]
    return {name: omit for name in [*client.default_headers, *added] if name.startswith("X-Stainless-")}


async def _own_headers(endpoint: Endpoint, key: str, request: httpx2.Request) -> None:
    """An SDK adds OPENAI_ORG_ID, ANTHROPIC_CUSTOM_HEADERS and more, whatever server it is talking to."""
    claude = endpoint.server.api == "messages"
    if endpoint.server.key != ("ANTHROPIC_API_KEY" if claude else "OPENAI_API_KEY"):
        for name in set(request.headers) - _PLAIN_HEADERS - {"anthropic-version"}:
            del request.headers[name]
        request.headers["authorization"] = f"Bearer {key}"
    if claude and not endpoint.at_provider:
        request.headers["x-api-key"] = key  # The older header, which some gateways still require.
    request.headers["content-type"] = "application/json"
