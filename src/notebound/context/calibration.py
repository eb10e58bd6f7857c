"""Correcting our count of tokens by what a server reports."""

from notebound.session.events import LimitLowered
from notebound.session.state import State

_LEAST_BELIEVABLE = 0.5


def overcount(state: State) -> int:
    """By how much we overcounted the last request, while that is still the start of the next one.

    No ratio is carried over to new text: one learnt on English would undercount Chinese.
    """
    step = state.turn.last_step
    if step is None or state.reply_prefix_version != state.prefix_version:
        return 0
    reported, estimate = step.reply.usage.input_tokens, step.reply.estimate
    return estimate - reported if estimate * _LEAST_BELIEVABLE <= reported < estimate else 0


def undercount(state: State, limit: int) -> LimitLowered | None:
    """When the server counts more than we do, our limit must shrink by as much."""
    step = state.turn.last_step
    if step is None or state.configured is None or step.reply.usage.input_tokens <= step.reply.estimate:
        return None
    ratio = step.reply.usage.input_tokens / max(step.reply.estimate, 1)
    safe = int(state.configured.token_limit / ratio)
    if safe >= limit * 0.97:
        return None
    return LimitLowered(safe, f"The server counts {ratio:.2f} tokens for each one of ours.")
