"""Finding an authorisation server's endpoints (RFC 8414, RFC 9728), and registering there (RFC 7591)."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from msgspec.structs import asdict, replace

from notebound.errors import NoteboundError, UsageError
from notebound.outside.signin.client import client_at
from notebound.outside.signin.grants import Grant, Service

DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"


def of_mcp_server(url: str, given: Service) -> tuple[Service, list[str]]:
    """Its authorisation server, and the scopes that it asks for."""
    from mcp.client.auth import utils
    from mcp.shared.auth_utils import check_resource_allowed

    with client_at(url) as client, client.stream("GET", url, withhold_token=True) as challenge:
        named = utils.extract_resource_metadata_from_www_auth(challenge)
        wanted = utils.extract_scope_from_www_auth(challenge) or ""
    found = _first(utils.build_protected_resource_metadata_discovery_urls(named, url))
    if (resource := found.get("resource")) and not check_resource_allowed(url, resource):
        raise NoteboundError(f"The server asks for a token that is meant for {resource}. Check its URL.")
    origin = "{}://{}".format(*urlsplit(url))
    issuer = given.issuer or next(iter(found.get("authorization_servers") or ()), origin)
    service = replace(given, issuer=issuer, resource=given.resource or resource or url)
    return service, wanted.split() or found.get("scopes_supported", [])


def completed(service: Service, *, for_mcp: bool) -> tuple[Service, list[str]]:
    """With its endpoints, and the scopes that a refresh token needs there."""
    if service.token_endpoint:
        return service, []
    scheme, host, path, *_ = urlsplit(issuer := service.issuer.rstrip("/"))
    names = ("oauth-authorization-server", "openid-configuration")
    urls = [
        *(f"{scheme}://{host}/.well-known/{name}{path}" for name in names),
        f"{issuer}/.well-known/{names[1]}",
    ]
    found = _first(dict.fromkeys(urls))
    if str(found.get("issuer")).rstrip("/") != issuer or not found.get("token_endpoint"):
        raise NoteboundError(
            f"{issuer} does not describe itself as an authorisation server. Check that address."
        )
    # An MCP client must not go on without this. Other servers may use PKCE and not say so.
    if for_mcp and "S256" not in (found.get("code_challenge_methods_supported") or ()):
        raise NoteboundError(
            f"{issuer} does not state that it supports PKCE with S256, which signing in to an MCP server "
            "needs. Ask its owner to list that in code_challenge_methods_supported."
        )
    names_itself = found.get("authorization_response_iss_parameter_supported") is True
    service = replace(service, issuer=found["issuer"], names_itself=names_itself)
    open_ones = [name for name, value in asdict(service).items() if name.endswith("_endpoint") and not value]
    offline = ["offline_access"] if "offline_access" in found.get("scopes_supported", ()) else []
    return replace(service, **{name: str(found.get(name) or "") for name in open_ones}), offline


def registered(grant: Grant, redirect: str, *, device: bool) -> Grant:
    if grant.service.client_id:
        return grant
    if not (url := grant.service.registration_endpoint):
        raise UsageError(
            'The server registers no clients itself. Add your "client_id" to its `auth` setting.'
        )
    request = {
        "client_name": "notebound",
        "application_type": "native",
        "token_endpoint_auth_method": "none",
        "redirect_uris": [redirect],
        "grant_types": ["authorization_code", "refresh_token", *[DEVICE_GRANT] * device],
    }
    with client_at(url) as client:
        reply = client.request("POST", url, json=request, withhold_token=True).raise_for_status().json()
    service = replace(grant.service, client_id=reply.get("client_id", ""))
    return replace(grant, service=service, client_secret=reply.get("client_secret") or "")


def _first(urls: Iterable[str]) -> dict[str, Any]:
    for url in urls:
        with client_at(url) as client:
            reply = client.request("GET", url, withhold_token=True)
            if reply.status_code == 200 and reply.text.lstrip().startswith("{"):
                return dict(reply.json())
    return {}
