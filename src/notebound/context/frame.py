"""How the token limit is shared out among the parts of a context."""

from dataclasses import dataclass, field
from functools import cached_property

from notebound.context.tokens import Count
from notebound.context.view import MESSAGE_TOKENS, Context, fixed_tokens
from notebound.errors import NoteboundError
from notebound.evidence.values import Note
from notebound.session.events import Configured
from notebound.session.state import State

SMALLEST_STEP = 250
"""Room for a call and a short page. With less than this no work can be done."""
_CALL_ROOM = 130
_LARGEST_PAGE = 12_000
_LARGEST_REPLY = 16_000


class LimitTooSmall(NoteboundError):
    pass


@dataclass
class Memo:
    """Work that would come out the same at the next step. A pair holds a key, and the value made for it."""

    beginning: tuple[object, Context] | None = None
    ranking: tuple[object, list[str]] | None = None
    lines: dict[tuple[Note, int, bool], tuple[str, int]] = field(default_factory=dict)
    scores: dict[str, dict[str, int]] = field(default_factory=dict)
    """By the words that they are near to, then by note."""


@dataclass(frozen=True)
class Frame:
    configured: Configured
    limit: int
    count: Count
    memo: Memo = field(default_factory=Memo, compare=False)

    @staticmethod
    def reply_share(limit: int) -> int:
        return min(limit // 8, _LARGEST_REPLY)

    @property
    def reply_tokens(self) -> int:
        return self.reply_share(self.limit)

    @property
    def notes_share(self) -> int:
        return self.limit // 8

    @property
    def plan_share(self) -> int:
        """A part of the notes' share."""
        return self.notes_share // 2

    @property
    def summary_share(self) -> int:
        return min(self.limit // 14, 2000)

    @property
    def turns_share(self) -> int:
        return self.limit // 10

    @cached_property
    def fixed(self) -> int:
        return fixed_tokens(self.configured.instructions, self.configured.tools, self.count)

    def room(self, state: State) -> int:
        """What is left for recent steps when every share is full."""
        return self._room_before_steering(state) - self._steering(state)

    def page(self, state: State) -> int:
        """What the results of one reply may take. It holds for a whole turn, so old steps never change."""
        ample = min(max(self.limit // 3, 2500), _LARGEST_PAGE)
        return min(ample, self._room_before_steering(state) - _CALL_ROOM)

    def allowance(self, state: State) -> int:
        """The size of page that a tool should make now."""
        return min(self.page(state), self.room(state) - _CALL_ROOM)

    def require_room(self, state: State) -> None:
        if self.room(state) >= SMALLEST_STEP:
            return
        needed = self.limit // 100 * 100 + 100
        while (lack := SMALLEST_STEP - Frame(self.configured, needed, self.count).room(state)) > 0:
            needed += lack // 100 * 100 + 100
        parts = "The question and your messages, with the instructions and tools,"
        if state.lowered_limit == self.limit:
            raise NoteboundError(
                f"The server takes no more than {self.limit} tokens. {parts} need a window of {needed} or "
                "more. Raise the window on the server, or ask again with another --model."
            )
        raise LimitTooSmall(
            f"{parts} do not fit the token limit of {self.limit}. They need --token-limit {needed} or more, "
            "and a model whose window is as large."
        )

    def _room_before_steering(self, state: State) -> int:
        shares = self.notes_share + self.summary_share + (self.turns_share if state.earlier_turns else 0)
        task = self.count(state.turn.task) + MESSAGE_TOKENS
        return self.limit - self.reply_tokens - self.fixed - shares - task

    def _steering(self, state: State) -> int:
        _task, *messages = state.turn.said
        return sum(self.count(text) + MESSAGE_TOKENS for text in messages)
