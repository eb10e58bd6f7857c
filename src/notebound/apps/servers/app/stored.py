"""What a person chose or typed, in files of their own. It is read at each use, so every tab sees the same."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from notebound.base.config import home
from notebound.errors import cannot_write
from notebound.gate import Gate

T = TypeVar("T")
_changing = threading.RLock()


class Stored(Generic[T]):
    """Every field of `kind` has a default, which is what a missing file holds."""

    def __init__(self, path: Path, kind: type[T]) -> None:
        self.path, self._kind = path, kind

    def read(self) -> T:
        try:
            return msgspec.json.decode(self.path.read_bytes(), type=self._kind)
        except (FileNotFoundError, msgspec.DecodeError):
            return self._kind()

    def write(self, value: T) -> None:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            Gate(write=[self.path]).replace(self.path, msgspec.json.encode(value), private=True)
        except OSError as error:
            raise cannot_write(self.path, error, "Check that you may write there.") from error

    @contextmanager
    def changing(self) -> Iterator[T]:
        with _changing:
            before = msgspec.json.encode(value := self.read())
            yield value
            if msgspec.json.encode(value) != before:
                self.write(value)


class Choices(msgspec.Struct, omit_defaults=True):
    """Those that belong to no conversation."""

    ticks: list[str] = []
    """By path, since a document's name changes when a folder is added."""
    typed: dict[str, str] = {}
    """What stands in each box, and is not sent yet."""
    fetching: bool = False
    """Whether the small models were asked for and have yet to arrive."""
    notebooks: dict[str, list[str]] = {}
    """The folders of each notebook that was written in, by its path."""
    newer: dict[str, str] = {}
    """For an entry of a notebook, the session in which its question got another answer."""


def choices() -> Stored[Choices]:
    return Stored(home.app_folder() / "choices.json", Choices)


def keep_typed(typed: dict[str, str], box: str, text: str) -> None:
    if text:
        typed[box] = text
    else:
        typed.pop(box, None)
