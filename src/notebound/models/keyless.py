"""What the models with no language model share. They read results' typed data, and parse no prose."""

from abc import abstractmethod
from collections.abc import Callable
from typing import TypeVar

import msgspec

from notebound.context.view import Context
from notebound.models.protocol import Model, Traits
from notebound.models.scripted import Reply, as_reply
from notebound.session.events import ModelReply, Result, ToolOk

T = TypeVar("T")


class KeylessModel(Model):
    async def open(self, notify: Callable[[str], None]) -> Traits:
        return Traits(prompted=False)

    async def reply(self, context: Context) -> ModelReply:
        return as_reply(self.choose(context))

    @abstractmethod
    def choose(self, context: Context) -> Reply: ...


def data_of(result: Result, kind: type[T]) -> T | None:
    """None when the call failed, its result had to be cut, or the journal holds data of another shape."""
    try:
        return msgspec.convert(result.data, kind) if isinstance(result, ToolOk) else None
    except msgspec.ValidationError:
        return None
