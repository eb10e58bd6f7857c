"""Sends the Hugging Face library's requests the way that all of ours go."""

from functools import cache

import httpx2
from huggingface_hub import constants, set_client_factory
from huggingface_hub.utils._http import hf_request_event_hook

from notebound.base.config.network import remedy, transport_options, untrusted
from notebound.errors import NoteboundError

_TRIES = 3
"""For a host that has answered before. One that has not gets a single try."""
_CONNECT_SECONDS = 10
_tries_left: dict[str, int] = {}
"""By origin. The library makes a new client after a failed connection, so the transport cannot hold this."""


class _ByOrigin(httpx2.BaseTransport):
    """The Hub redirects a download to another host, which may need another way.

    The library tries a silent host again for six minutes, while a question waits. It lets our error through.
    """

    def __init__(self) -> None:
        self._ways: dict[str, httpx2.HTTPTransport] = {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        origin = f"{request.url.scheme}://{request.url.netloc.decode()}"
        if origin not in self._ways:
            self._ways[origin] = httpx2.HTTPTransport(**transport_options(origin))
        read = (
            constants.HF_HUB_ETAG_TIMEOUT if request.method == "HEAD" else constants.HF_HUB_DOWNLOAD_TIMEOUT
        )
        request.extensions["timeout"] = httpx2.Timeout(read, connect=_CONNECT_SECONDS).as_dict()
        try:
            response = self._ways[origin].handle_request(request)
        except httpx2.TransportError as error:
            if untrusted(error) or isinstance(error, httpx2.ProxyError) or _is_last_try(origin):
                raise _out_of_reach(
                    origin, str(error), remedy(error, origin) or "Check the network."
                ) from error
            raise
        if not response.is_server_error and response.status_code not in (408, 429):
            _tries_left[origin] = _TRIES
        elif _is_last_try(origin):
            response.close()
            raise _out_of_reach(origin, f"it answered with status {response.status_code}", "Try again later.")
        return response

    def close(self) -> None:
        for way in self._ways.values():
            way.close()


def _is_last_try(origin: str) -> bool:
    _tries_left[origin] = _tries_left.get(origin, 1) - 1
    return _tries_left[origin] <= 0


def _out_of_reach(origin: str, cause: str, advice: str) -> NoteboundError:
    return NoteboundError(f"The small models cannot be fetched from {origin}: {cause.rstrip('.')}. {advice}")


@cache
def connect_hub() -> str:
    """Returns the Hub's address."""
    constants.HF_HUB_DISABLE_XET = True  # That downloader has a network stack of its own.
    constants.HF_HUB_DISABLE_TELEMETRY = True  # Or it tells the Hub what is installed, and what runs it.
    set_client_factory(_client)
    return constants.ENDPOINT


def _client() -> httpx2.Client:
    hooks = {"request": [hf_request_event_hook]}  # It enforces HF_HUB_OFFLINE.
    return httpx2.Client(transport=_ByOrigin(), event_hooks=hooks, follow_redirects=True, timeout=None)
