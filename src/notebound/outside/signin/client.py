"""Requests to an authorisation server, through authlib."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import httpx2

from notebound.base.config.network import remedy, transport_options
from notebound.errors import NoteboundError, UsageError, missing_extra
from notebound.outside.signin.grants import Grant


class Refused(NoteboundError):
    def __init__(self, code: str, description: str | None) -> None:
        super().__init__(f"The authorisation server refused: {code}. {description or ''}".strip())
        self.code = code


def protected(url: str) -> str:
    parts = urlsplit(url)
    is_local = parts.scheme == "http" and parts.hostname in ("127.0.0.1", "::1", "localhost")
    if parts.scheme != "https" and not is_local:
        raise UsageError(f"A sign-in needs an https address, and {url!r} is not one. Correct it.")
    return url


@contextmanager
def client_at(url: str, grant: Grant | None = None, **options: Any) -> Iterator[Any]:
    """authlib's client, for requests to this URL. Its failures become ours."""
    try:
        from authlib.common.errors import AuthlibBaseError
        from authlib.integrations.httpx_client import OAuth2Client
    except ImportError:
        raise missing_extra("Signing in", "login") from None
    if grant:
        options |= {"client_id": grant.service.client_id, "client_secret": grant.client_secret or None}
    transport = httpx2.HTTPTransport(**transport_options(protected(url)))
    try:
        with OAuth2Client(transport=transport, timeout=30, **options) as client:
            yield client
    except AuthlibBaseError as error:
        raise Refused(str(error.error), error.description) from None
    except UsageError:
        raise
    except (httpx2.HTTPError, ValueError) as error:
        advice = remedy(error, url) or "Check the address, and try again."
        raise NoteboundError(f"{url} gave no usable reply: {error}. {advice}") from None


def resource_of(grant: Grant) -> dict[str, str]:
    """Binds the token to one server (RFC 8707)."""
    return {"resource": grant.service.resource} if grant.service.resource else {}


def renewed(grant: Grant) -> Grant | None:
    """None where the grant is over. A server that is only down raises, so that the grant is kept."""
    if not grant.refresh_token:
        return None
    url = grant.service.token_endpoint
    try:
        with client_at(url, grant) as client:
            return grant.with_token(client.refresh_token(url, grant.refresh_token, **resource_of(grant)))
    except Refused as refusal:
        if refusal.code in ("invalid_grant", "invalid_client", "bad_refresh_token"):
            return None
        raise


def revoke(grant: Grant) -> None:
    if not (url := grant.service.revocation_endpoint):
        raise NoteboundError("The server offers no revocation.")
    with client_at(url, grant) as client:
        client.revoke_token(url, grant.refresh_token or grant.access_token).raise_for_status()
