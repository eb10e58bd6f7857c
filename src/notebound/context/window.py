"""Keeps one session's context under its limit, step after step."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from msgspec.structs import replace

from notebound.context.build import build_context, foldable
from notebound.context.calibration import overcount, undercount
from notebound.context.encodings import load_counter
from notebound.context.folding import compact, fold_warning
from notebound.context.frame import Frame, LimitTooSmall
from notebound.context.summary import summarise, summary_request, with_summary
from notebound.context.tokens import Count, remembering
from notebound.context.view import Context, total_tokens
from notebound.session.events import Compacted, LimitLowered, ModelReply, Reminder
from notebound.session.state import State


@dataclass(frozen=True)
class ContextPolicy:
    """The four functions that decide what a model sees. Replace any of them."""

    count: Count | None = None
    """None counts with tiktoken where its encoding is cached, and otherwise estimates."""
    total: Callable[[Context, Count], int] = total_tokens
    compact: Callable[[State, Frame, Context], Compacted | None] = compact
    build: Callable[[State, Frame], Context] = build_context


class Window:
    def __init__(self, state: State, policy: ContextPolicy | None = None) -> None:
        self._state = state
        self._policy = policy or ContextPolicy()
        self._frame: Frame | None = None
        self.fold_requested = False
        self.summariser: Callable[[Context], Awaitable[ModelReply | None]] | None = None
        """Asks a model for a fold's summary. Where it gives None, the one written by code stands."""

    @property
    def frame(self) -> Frame:
        configured = self._state.configured
        assert configured, "A session is configured before its first step."
        limit = min(configured.token_limit, self._state.lowered_limit or configured.token_limit)
        if self._frame is None or self._frame.configured is not configured or self._frame.limit != limit:
            count = self._policy.count or load_counter(configured.counter)
            self._frame = Frame(configured, limit, remembering(count))
        return self._frame

    def build(self) -> Context:
        return self._build(self._state)

    async def make_room(self, context: Context) -> Compacted | Reminder | LimitLowered | None:
        """What must happen before this context can be sent. None means that it can."""
        state, frame = self._state, self.frame
        if lowered := undercount(state, frame.limit):
            return lowered
        requested, self.fold_requested = self.fold_requested, False
        if requested and foldable(state):
            fold: Compacted | None = summarise(state, frame, foldable(state))
        else:
            fold = self._policy.compact(state, frame, context)
        if fold:
            return self._measured(await self._reworded(fold, context), context)
        if context.tokens > frame.limit:
            raise LimitTooSmall(f"The context cannot be folded. It needs --token-limit {context.tokens}.")
        return fold_warning(state, frame, context)

    def shrink(self, context: Context, reason: str, window: int | None) -> LimitLowered:
        """The server refused this context as too long. Each refusal lowers the limit, so it ends."""
        smaller = int(min(context.tokens, context.limit) * 0.85)
        known = window is not None and window < context.limit
        return LimitLowered(window if window and known else smaller, reason)

    async def _reworded(self, fold: Compacted, context: Context) -> Compacted:
        request = self.summariser and summary_request(self._state, self.frame, context, fold)
        reply = await self.summariser(request) if self.summariser and request else None
        return with_summary(fold, reply, self.frame) if reply else fold

    def _measured(self, fold: Compacted, before: Context) -> Compacted:
        after = self._build(self._state.after(fold))
        return replace(fold, tokens_before=before.tokens, tokens_after=after.tokens)

    def _build(self, state: State) -> Context:
        frame = self.frame
        context = self._policy.build(state, frame)
        estimate = self._policy.total(context, frame.count)
        return replace(context, estimate=estimate, tokens=estimate - overcount(state) + frame.reply_tokens)
