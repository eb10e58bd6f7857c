"""A model that plays a script, for testing agents and tools with no server."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from notebound.context.view import Context
from notebound.models.protocol import Model, ModelError
from notebound.session.events import ModelReply
from notebound.session.values import Call

Reply = str | Call | Sequence[Call] | ModelReply


def call(name: str, /, **arguments: Any) -> Call:
    return Call(name, arguments)


class ScriptedModel(Model):
    """Each reply is a text, a call, a list of calls, or a function that makes one from the context.

    `contexts` holds what it was shown at each step.
    """

    name = "scripted"

    def __init__(self, replies: Iterable[Reply | Callable[[Context], Reply]]) -> None:
        self._replies = iter(replies)
        self.contexts: list[Context] = []

    async def reply(self, context: Context) -> ModelReply:
        self.contexts.append(context)
        scripted = next(self._replies, None)
        if scripted is None:
            raise ModelError(f"The script has no reply for step {len(self.contexts)}. Add one.")
        return as_reply(scripted(context) if callable(scripted) else scripted)


def as_reply(reply: Reply) -> ModelReply:
    if isinstance(reply, ModelReply):
        return reply
    if isinstance(reply, str):
        return ModelReply(reply)
    return ModelReply(calls=(reply,) if isinstance(reply, Call) else tuple(reply))
