"""Sign a sandboxed tool or a remote MCP server in with OAuth, or out.

The token is kept with the secrets, is renewed when it is old, and is given to that tool or server alone.
"""

import argparse
import os
import sys
import threading
from typing import TYPE_CHECKING

from notebound.apps.cli.terminal.lines import printable
from notebound.errors import NoteboundError, UsageError

if TYPE_CHECKING:
    from notebound.outside.signin.accounts import Account
    from notebound.outside.signin.grants import Grant


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="the tool or server, as for --tool, or a server's URL")
    add("--scope", metavar="SCOPE", action="append", help="ask for this scope too (repeatable)")
    add("--device", action="store_true", help="type a code on another device (default with no browser)")
    add("--out", action="store_true", help="sign out: revoke the token and forget it")


def run(arguments: argparse.Namespace) -> int:
    import webbrowser

    from notebound.outside.signin import flows
    from notebound.tools.adapters.loading import account_of

    account = account_of(arguments.name)
    if arguments.out:
        return _sign_out(account)

    def visit(url: str) -> None:
        _say(f"Sign in at {url}")
        if _has_browser():  # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    wanted = _wanted(account, arguments.scope or [])
    service = wanted.service
    no_browser = not (_has_browser() and service.authorization_endpoint)
    if arguments.device or (no_browser and service.device_authorization_endpoint):
        account.keep(flows.with_device_code(wanted, _say))
    else:
        account.keep(flows.in_browser(wanted, visit))
    _say(f"{arguments.name} is signed in. If a run stopped for this: notebound run --continue")
    return 0


def _wanted(account: "Account", more_scopes: list[str]) -> "Grant":
    from notebound.base.config.settings import Secrets
    from notebound.outside.signin import discovery
    from notebound.outside.signin.grants import Grant, Service

    service, asked = account.configured or Service(), list[str]()
    if is_server := account.holder.startswith("http"):
        service, asked = discovery.of_mcp_server(account.holder, service)
    if not (service.issuer or service.token_endpoint):
        raise UsageError(
            f"Say where {account.provider} signs in: notebound set auth.{account.provider} "
            """'{"issuer": "https://...", "client_id": "..."}'"""
        )
    secret = Secrets().get(name) if (name := service.client_secret_name) else ""
    if secret is None:
        raise UsageError(f"The client's secret is missing. Run: notebound set --secret {name}")
    service, offline = discovery.completed(service, for_mcp=is_server)
    scopes = dict.fromkeys([*account.scopes, *asked, *more_scopes, *offline])
    _say(
        f"Asking {service.issuer or service.token_endpoint} for: {', '.join(scopes) or 'its default scopes'}"
    )
    return Grant(service, tuple(scopes), secret)


def _sign_out(account: "Account") -> int:
    from notebound.outside.signin.client import revoke

    if (grant := account.grant()) is None:
        raise NoteboundError("It is not signed in.")
    account.keep(None)
    try:
        revoke(grant)
    except NoteboundError as error:
        _say(f"The token is forgotten here, but was not revoked. {error} Withdraw it in your account there.")
    else:
        _say("Signed out.")
    return 0


def _has_browser() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)
