"""What a sign-in requires of an authorisation server that misbehaves."""

from urllib.parse import parse_qsl, urlsplit

import httpx2
import pytest
from support.web import as_json, serving

from notebound.errors import NoteboundError
from notebound.outside.signin.discovery import completed
from notebound.outside.signin.flows import in_browser
from notebound.outside.signin.grants import Grant, Service

pytest.importorskip("authlib")


@pytest.fixture
def server():
    """Gives our client there, and what the server says of itself."""
    stated = {}
    pages = {"/.well-known/oauth-authorization-server": lambda _: as_json(stated)}
    with serving(pages | {"/token": as_json({"access_token": "granted"})}) as site:
        stated |= {"issuer": site.url, "token_endpoint": f"{site.url}/token"}
        stated |= {"authorization_endpoint": f"{site.url}/authorize"}
        yield Service(issuer=site.url, client_id="ours"), stated


@pytest.mark.parametrize("methods", [None, ["plain"]])
def test_the_server_of_an_mcp_server_must_state_that_it_supports_pkce(server, methods):
    service, stated = server
    stated["code_challenge_methods_supported"] = methods

    with pytest.raises(NoteboundError, match="PKCE"):
        completed(service, for_mcp=True)
    assert completed(service, for_mcp=False)[0].token_endpoint


def test_a_server_that_names_itself_in_its_replies_must_do_so_exactly(server):
    service, stated = server
    stated["authorization_response_iss_parameter_supported"] = True
    grant = Grant(completed(service, for_mcp=False)[0], ())

    def sign_in(**reply):
        def visit(url):
            asked = dict(parse_qsl(urlsplit(url).query))
            httpx2.get(asked["redirect_uri"], params={"state": asked["state"], "code": "c", **reply})

        return in_browser(grant, visit)

    assert sign_in(iss=service.issuer).access_token == "granted"
    for reply in ({}, {"iss": f"{service.issuer}/"}):
        with pytest.raises(NoteboundError, match="Check the issuer"):
            sign_in(**reply)
