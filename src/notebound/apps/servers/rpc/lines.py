"""The lines that an RPC client may send. Each is a JSON object whose `type` is its class's name."""

import codecs
from typing import BinaryIO, Literal, get_args

from msgspec import DecodeError, Struct, json

from notebound.errors import UsageError
from notebound.session.values import Remember

MOST_BYTES = 16_000_000


class _Line(Struct, frozen=True, tag=str.lower, forbid_unknown_fields=True):
    """A misspelt field is an error, since `request_id` left out could approve the wrong call."""


class Prompt(_Line, frozen=True):
    text: str
    files: tuple[str, ...] = ()


class Message(_Line, frozen=True):
    text: str
    files: tuple[str, ...] = ()


class Pause(_Line, frozen=True):
    pass


class Continue(_Line, frozen=True):
    pass


class Stop(_Line, frozen=True):
    pass


class End(_Line, frozen=True):
    pass


class Reply(_Line, frozen=True, kw_only=True):
    request_id: str | None = None
    agent: str | None = None


class Approve(Reply, frozen=True):
    remember: Literal[Remember, "app"] | bool = "once"
    """True and "app" are "session"."""


class Reject(Reply, frozen=True):
    reason: str = ""


class Confirm(Reply, frozen=True):
    accept: bool
    reason: str = ""
    remember: Literal[Remember, "app"] | bool = "once"


class Input(Reply, frozen=True):
    text: str | None = None
    values: dict[str, str] = {}


ClientLine = Prompt | Message | Pause | Continue | Stop | End | Approve | Reject | Confirm | Input
_DECODER: json.Decoder[ClientLine] = json.Decoder(ClientLine)


def next_line(source: BinaryIO) -> bytes:
    """Of a line that is over the limit, only enough is kept for `read_line` to refuse it."""
    line = rest = source.readline(MOST_BYTES + 1)
    while len(line) > MOST_BYTES and rest and not rest.endswith(b"\n"):
        rest = source.readline(2**16)
    return line


def read_line(line: bytes) -> ClientLine:
    """Raises `UsageError` for anything that is not one of these lines."""
    if len(line) > MOST_BYTES:
        raise UsageError(
            f'The line is over the limit of {MOST_BYTES / 1e6:g} MB. Attach a long text under "files".'
        )
    try:
        return _DECODER.decode(line.removeprefix(codecs.BOM_UTF8))
    except (DecodeError, UnicodeError, RecursionError) as error:
        kinds = ", ".join(kind.__name__.lower() for kind in get_args(ClientLine))
        raise UsageError(f"{error}. Send one JSON object a line, whose type is one of: {kinds}.") from error
