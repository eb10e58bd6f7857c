"""Turning what a tool returns into text."""

from typing import Any

import msgspec

from notebound.tools.tool import Output

MOST_CHARACTERS = 2_000_000


def as_output(value: object) -> Output:
    if isinstance(value, Output):
        return value
    if isinstance(value, str):
        return Output(value or "(empty)")
    return Output("Done." if value is None else msgspec.json.encode(value, enc_hook=_plain).decode())


def limited(text: str) -> str:
    if len(text) <= MOST_CHARACTERS:
        return text
    return f"{text[:MOST_CHARACTERS]}\n[Cut here: a result may have {MOST_CHARACTERS:,} characters.]"


def _plain(value: Any) -> object:
    return value.model_dump(mode="json") if hasattr(value, "model_dump") else str(value)
