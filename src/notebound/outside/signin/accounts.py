"""Whose grant is whose: one for each tool or server, kept among the secrets."""

import time
from dataclasses import dataclass

import msgspec
from filelock import FileLock

from notebound.base.config.settings import Secrets, Settings
from notebound.outside.signin.grants import SETTING, Grant, Service, checked_service

_MARGIN = 30
"""A token that has fewer seconds left is renewed first."""


@dataclass(frozen=True)
class Account:
    holder: str
    """The tool's source or the server's URL. No other gets this grant."""
    provider: str
    """Its entry in the settings."""
    scopes: tuple[str, ...] = ()

    @property
    def configured(self) -> Service | None:
        entry = Settings().get(SETTING, dict[str, object], {}).get(self.provider)
        return None if entry is None else checked_service(self.provider, entry)

    def grant(self) -> Grant | None:
        stored = Secrets().store.get(self._key, dict[str, object], {})
        return msgspec.convert(stored, Grant) if stored else None

    def keep(self, grant: Grant | None) -> None:
        Secrets().store.set(self._key, msgspec.to_builtins(grant))

    def token(self, refused: str | None = None) -> str | None:
        """None where the user must sign in. A token that is old, or was `refused`, is renewed."""
        if self.grant() is None:
            return None
        # A refresh token may be good for one use, so two processes must not both spend it.
        with FileLock(Secrets().store.path.with_name("renewal.lock")):
            grant = self.grant()
            if grant is None or not set(self.scopes) <= set(grant.scopes):
                return None
            is_old = grant.expires_at is not None and grant.expires_at < time.time() + _MARGIN
            if is_old or grant.access_token == refused:
                from notebound.outside.signin.client import renewed

                self.keep(grant := renewed(grant))
            return grant.access_token if grant else None

    @property
    def _key(self) -> str:
        return (
            f"login {self.holder}"
            if self.holder.startswith("http")
            else f"login {self.holder} {self.provider}"
        )
