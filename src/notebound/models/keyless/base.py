"""What the models with no language model share. They read results' typed data, and parse no prose."""

from abc import abstractmethod
from collections.abc import Callable
from typing import TypeVar

import msgspec

from notebound.context.view import Context
from notebound.models.protocol import Model, ModelError, Traits
from notebound.models.scripted import Reply, as_reply, call
from notebound.session.events import ModelReply, Reminder, Result, ToolOk
from notebound.session.steps import Step
from notebound.session.values import Call

T = TypeVar("T")


class KeylessModel(Model):
    _has_replied = False
    """In this launch."""

    async def open(self, notify: Callable[[str], None]) -> Traits:
        self._has_replied = False
        return Traits(prompted=False, writes_prose=False)

    async def reply(self, context: Context) -> ModelReply:
        """A failure is never "not found": it ends the launch, and the next launch tries that step again."""
        reply = as_reply(_interrupted_answer(context) or self.choose(context))
        has_replied, self._has_replied = self._has_replied, True
        declines = any(made.arguments.get("found") is False for made in reply.calls)
        if not (declines and (failure := _failure(context))):
            return reply
        if has_replied:
            raise ModelError(f"{failure.tool} failed: {failure.text.removeprefix('Error: ')}")
        return ModelReply(calls=context.steps[-1].reply.calls)

    @abstractmethod
    def choose(self, context: Context) -> Reply: ...


def _failure(context: Context) -> Result | None:
    """Of the last step. A dead link is none, once some other page was read."""
    done = {result.tool for step in context.steps for _, result in step.pairs() if isinstance(result, ToolOk)}
    last = (result for step in context.steps[-1:] for _, result in step.pairs())
    excused = done & {"web_fetch"}
    return next((each for each in last if not isinstance(each, ToolOk) and each.tool not in excused), None)


def _interrupted_answer(context: Context) -> Call | None:
    """A message from the user sets a submitted answer aside. These models cannot read it, so they insist."""
    for entry in reversed(context.recent):
        if isinstance(entry, Reminder) and entry.kind == "repair":
            return None
        if isinstance(entry, Step):
            drafts = [
                result.draft for _, result in entry.pairs() if isinstance(result, ToolOk) and result.draft
            ]
            return call("write_summary", **msgspec.structs.asdict(drafts[-1])) if drafts else None
    return None


def data_of(result: Result, kind: type[T]) -> T | None:
    """None when the call failed, its result had to be cut, or the journal holds data of another shape."""
    try:
        return msgspec.convert(result.data, kind) if isinstance(result, ToolOk) else None
    except msgspec.ValidationError:
        return None
