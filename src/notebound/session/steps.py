"""A step is one reply of the model with the results of its calls."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from notebound.session.events import Decision, ModelReply, Reminder, Result, UserMessage
from notebound.session.values import Call, Request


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


@dataclass
class Progress:
    """How far the calls of the latest reply have come."""

    started: set[str] = field(default_factory=set)
    inner_calls: dict[str, Call] = field(default_factory=dict)
    inner_results: dict[str, Result] = field(default_factory=dict)
    requests: dict[str, Request] = field(default_factory=dict)
    decisions: dict[str, Decision] = field(default_factory=dict)

    @property
    def pending(self) -> list[Request]:
        return [request for key, request in self.requests.items() if key not in self.decisions]
