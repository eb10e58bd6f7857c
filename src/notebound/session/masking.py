"""Keeping secrets out of the journal. A model sees only what is journalled, so this covers both."""

from base64 import b64encode
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast
from urllib.parse import quote, quote_plus

import msgspec

T = TypeVar("T")
MASK = "[secret]"

_STRUCTURAL = {"kind", "cause", "status", "remember", "written_by", "id", "tool", "name", "options"}
"""Fields that the journal's own structure rests on, left alone even if a secret is spelled the same."""


def masked(value: T, secrets: Collection[str]) -> T:
    """The value without secrets, and without the lone surrogates that no UTF-8 file can hold."""
    forms = {form for secret in secrets for form in _forms(secret)}
    with suppress(UnicodeEncodeError):
        encoded = msgspec.json.encode(value)
        if not any(_escaped(form).encode() in encoded for form in forms):
            return value
    return cast(T, _mask(value, sorted(forms, key=len, reverse=True)))


@cache
def _forms(secret: str) -> set[str]:
    """As written, in a tool's dict that is shown as JSON, in a URL that an error repeats, and in base64."""
    raw = secret.encode("utf-8", "replace")
    return {secret, _escaped(secret), quote(raw), quote(raw, safe=""), quote_plus(raw), *_in_base64(raw)}


def _in_base64(raw: bytes) -> set[str]:
    """The letters that depend on the secret alone, wherever it stands in what was encoded."""
    cores = (b64encode(raw[skip:][: (len(raw) - skip) // 3 * 3]).decode() for skip in range(3))
    return {core for core in cores if len(core) >= 8}


def _escaped(text: str) -> str:
    return msgspec.json.encode(text.encode("utf-8", "replace").decode()).decode()[1:-1]


def _mask(value: Any, secrets: list[str]) -> Any:
    if isinstance(value, str):
        for secret in secrets:
            value = value.replace(secret, MASK)
        return value.encode("utf-8", "replace").decode()
    if isinstance(value, dict):
        return {_mask(key, secrets): _mask(item, secrets) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_mask(item, secrets) for item in value)
    if isinstance(value, msgspec.Struct):
        names = set(value.__struct_fields__) - _STRUCTURAL
        return msgspec.structs.replace(
            value, **{name: _mask(getattr(value, name), secrets) for name in names}
        )
    return value
