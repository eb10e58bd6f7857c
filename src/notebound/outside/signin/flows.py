"""The two ways to sign in: a browser that comes back to this machine, and a code typed on any device."""

import secrets
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, SimpleQueue
from urllib.parse import parse_qsl, urlsplit

from notebound.errors import NoteboundError, UsageError
from notebound.outside.signin.client import Refused, client_at, resource_of
from notebound.outside.signin.discovery import DEVICE_GRANT, registered
from notebound.outside.signin.grants import Grant

_SECONDS = 600
_TOO_LATE = "The sign-in was not finished in time. Run the command again."


def in_browser(grant: Grant, visit: Callable[[str], None]) -> Grant:
    """An authorisation code with PKCE, on a loopback redirect (RFC 8252)."""
    state, verifier = secrets.token_urlsafe(24), secrets.token_urlsafe(48)
    replies: SimpleQueue[dict[str, str]] = SimpleQueue()

    class Redirect(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            reply = dict(parse_qsl(urlsplit(self.path).query))
            if reply.get("state") != state:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            self.wfile.write(b"You can close this page, and go back to the terminal.")
            replies.put(reply)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", grant.service.port), Redirect) as server:
        redirect = f"http://127.0.0.1:{server.server_port}/callback"
        grant = registered(grant, redirect, device=False)
        service, extra = grant.service, resource_of(grant)
        options = {"redirect_uri": redirect, "scope": " ".join(grant.scopes) or None}
        # OpenID Connect grants offline access only with this.
        consent = {"prompt": "consent"} if "offline_access" in grant.scopes else {}
        page = service.authorization_endpoint
        with client_at(page, grant, code_challenge_method="S256", **options) as client:
            url, _ = client.create_authorization_url(page, state, verifier, **extra, **consent)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            visit(url)
            reply = replies.get(timeout=_SECONDS)
        except Empty:
            raise NoteboundError(_TOO_LATE) from None
        finally:
            server.shutdown()
    sender = reply.get("iss", "" if service.names_itself else service.issuer)
    if service.issuer and sender != service.issuer:
        raise NoteboundError(
            f"The reply came from {sender or 'no named server'}, not {service.issuer}. Check the issuer."
        )
    if "code" not in reply:
        raise Refused(reply.get("error", "no code"), reply.get("error_description"))
    with client_at(service.token_endpoint, grant, redirect_uri=redirect) as client:
        code = {"code": reply["code"], "code_verifier": verifier, **extra}
        return grant.with_token(client.fetch_token(service.token_endpoint, **code))


def with_device_code(grant: Grant, say: Callable[[str], None]) -> Grant:
    """RFC 8628."""
    if not (url := grant.service.device_authorization_endpoint):
        raise UsageError("This server has no device flow. Sign in with a browser: leave out --device.")
    grant = registered(grant, "http://127.0.0.1/callback", device=True)
    asked = {"scope": " ".join(grant.scopes), **resource_of(grant)}
    with client_at(url, grant) as client:
        signed = client.client_auth(client.token_endpoint_auth_method)
        offer = client.post(url, data=asked, auth=signed, headers={"Accept": "application/json"}).json()
    if not {"device_code", "user_code"} <= offer.keys():
        raise Refused(offer.get("error", "no code"), offer.get("error_description"))
    page = offer.get("verification_uri") or offer.get("verification_url")
    say(f"On any device, open {page} and enter {offer['user_code']}")
    wait, end = float(offer.get("interval", 5)), time.monotonic() + float(offer.get("expires_in", _SECONDS))
    url, code = grant.service.token_endpoint, {"device_code": offer["device_code"], **resource_of(grant)}
    while time.monotonic() < end:
        time.sleep(wait)
        try:
            with client_at(url, grant) as client:
                return grant.with_token(client.fetch_token(url, grant_type=DEVICE_GRANT, **code))
        except Refused as refusal:
            if refusal.code not in ("authorization_pending", "slow_down"):
                raise
            wait += 5 * (refusal.code == "slow_down")
    raise NoteboundError(_TOO_LATE)
