"""A context as a list of messages, each a dict with a `role` and a `content`."""

from collections.abc import Iterable
from typing import Any

from notebound.context.tokens import Count, shortened

Message = dict[str, Any]
NOTES_HEADING = "Your notes:\n"


def total_tokens(messages: Iterable[Message], count: Count) -> int:
    return sum(count(message["content"]) for message in messages)


def compact_messages(history: list[Message], keep: int) -> list[Message]:
    """The last `keep` messages, after one that stands for all the others."""
    cut = len(history) - keep
    if cut <= 0:
        return history
    tools = ", ".join(dict.fromkeys(old["name"] for old in history[:cut] if old["role"] == "tool"))
    summary = f"{cut} earlier messages are left out (tools: {tools or 'none'}). Rely on your notes."
    return [{"role": "user", "content": summary}, *history[cut:]]


def build_messages(
    task: str, notes: str, history: Iterable[Message], limit: int, count: Count
) -> tuple[list[Message], list[Message], bool]:
    """The context, the history to keep, and whether that was folded. The task and the notes stay whole."""
    head = [{"role": "user", "content": task}, {"role": "user", "content": NOTES_HEADING + notes}]
    room, whole = limit - total_tokens(head, count), list(history)
    for kept in (whole, compact_messages(whole, 2), compact_messages(whole, 1)):
        if total_tokens(kept, count) <= room:
            return head + kept, kept, kept is not whole
    if kept and (left := room - total_tokens(kept[:-1], count)) > 0:
        kept = [*kept[:-1], kept[-1] | {"content": shortened(kept[-1]["content"], left, count)}]
    return head + kept, kept, kept != whole
