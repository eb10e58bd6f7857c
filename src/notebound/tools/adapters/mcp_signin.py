"""Giving a remote MCP server the token of its sign-in."""

from collections.abc import AsyncGenerator

import httpx2

from notebound.base.system.threads import in_thread
from notebound.errors import command_line
from notebound.outside.signin.accounts import Account
from notebound.session.events import Stopped
from notebound.tools.tool import Postponed


class SignedIn(httpx2.Auth):
    def __init__(self, name: str, url: str, secrets: set[str]) -> None:
        self._account = Account(url, name)
        self._secrets = secrets
        self.refused = False
        """Whether the server's last word was that it wants a sign-in."""

    async def async_auth_flow(
        self, request: httpx2.Request
    ) -> AsyncGenerator[httpx2.Request, httpx2.Response]:
        token = await self._sign(request)
        response = yield request
        if response.status_code == 401 and token and await self._sign(request, refused=token):
            response = yield request
        self.refused = (
            response.status_code == 401 and "bearer" in response.headers.get("www-authenticate", "").lower()
        )

    async def require(self) -> None:
        """Before a call starts, so that it is made once the user has signed in again."""
        if (self.refused or self._account.grant()) and not await in_thread(self._account.token):
            raise self.postponed()

    def postponed(self) -> Postponed:
        login = command_line("notebound", "login", self._account.holder)
        return Postponed(Stopped("login", f"{self._account.provider} needs a sign-in. Run: {login}"))

    async def _sign(self, request: httpx2.Request, refused: str | None = None) -> str | None:
        if token := await in_thread(lambda: self._account.token(refused)):
            self._secrets.add(token)
            request.headers["Authorization"] = f"Bearer {token}"
        return token
