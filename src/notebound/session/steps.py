"""A step is one reply of the model with the results of its calls."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from notebound.session.events import ModelReply, Reminder, Result, UserMessage
from notebound.session.values import Call


@dataclass(slots=True)
class Step:
    reply: ModelReply
    results: dict[str, Result] = field(default_factory=dict)
    """By the id of the call."""

    def pairs(self) -> Iterator[tuple[Call, Result]]:
        return ((call, self.results[call.id]) for call in self.reply.calls if call.id in self.results)

    @property
    def open_calls(self) -> list[Call]:
        return [call for call in self.reply.calls if call.id not in self.results]


Entry = Step | UserMessage | Reminder
