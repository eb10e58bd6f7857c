"""An authorisation server, and what a sign-in there grants."""

from typing import Any

import msgspec
from msgspec import Struct

from notebound.errors import NoteboundError, UsageError

SETTING = "auth"


class Service(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An authorisation server, and our client there. What is left out is discovered."""

    issuer: str = ""
    authorization_endpoint: str = ""
    token_endpoint: str = ""
    device_authorization_endpoint: str = ""
    revocation_endpoint: str = ""
    registration_endpoint: str = ""
    client_id: str = ""
    client_secret_name: str = ""
    port: int = 0
    resource: str = ""
    names_itself: bool = False
    """Its replies to a sign-in carry `iss` (RFC 9207), so one without that is not its own."""


class Grant(Struct, frozen=True):
    service: Service
    scopes: tuple[str, ...]
    client_secret: str = ""
    access_token: str = ""
    refresh_token: str = ""
    expires_at: float | None = None

    def with_token(self, token: dict[str, Any]) -> "Grant":
        if not token.get("access_token"):
            raise NoteboundError(f"{self.service.token_endpoint} gave no token. Check that address.")
        return msgspec.structs.replace(
            self,
            access_token=token["access_token"],
            refresh_token=token.get("refresh_token") or self.refresh_token,
            expires_at=token.get("expires_at"),
        )


def checked_service(name: str, entry: object) -> Service:
    try:
        return msgspec.convert(entry, Service)
    except msgspec.ValidationError as error:
        fields = ", ".join(Service.__struct_fields__)
        raise UsageError(f"The setting {SETTING}.{name} is wrong: {error}. It may have {fields}.") from error
