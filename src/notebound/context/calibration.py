"""Correcting our count of tokens by what a server reports, where that can be believed."""

from itertools import islice

from notebound.session.events import LimitLowered, ModelReply
from notebound.session.state import State
from notebound.session.steps import Step

_LEAST_RATIO, _MOST_RATIO = 0.5, 3


def overcount(state: State) -> int:
    """By how much we overcounted the last request, while that is still the start of the next one.

    No ratio is carried over to new text: one learnt on English would undercount Chinese.
    """
    reply = _believed(state)
    if reply is None or state.reply_prefix_version != state.prefix_version:
        return 0
    return max(reply.estimate - reply.usage.input_tokens, 0)


def undercount(state: State, limit: int) -> LimitLowered | None:
    """When the server counts more than we do, our limit must shrink by as much.

    Only a large request shows that. In a small one the excess may be a template's fixed preamble.
    """
    reply = _believed(state)
    if reply is None or state.configured is None or reply.estimate < limit // 4:
        return None
    ratio = reply.usage.input_tokens / reply.estimate
    safe = int(state.configured.token_limit / ratio)
    if safe >= limit * 0.97:
        return None
    return LimitLowered(safe, f"The server counts {ratio:.2f} tokens for each one of ours.")


def _believed(state: State) -> ModelReply | None:
    """The last reply, if its count is plausible and has moved. Some servers report a constant."""
    replies = list(islice((e.reply for e in reversed(state.turn.recent) if isinstance(e, Step)), 2))
    if len(replies) < 2 or replies[0].usage.input_tokens == replies[1].usage.input_tokens:
        return None
    last = replies[0]
    return last if _LEAST_RATIO <= last.usage.input_tokens / max(last.estimate, 1) <= _MOST_RATIO else None
