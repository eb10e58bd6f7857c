"""The context: all that a model is given at one step, and its size."""

from collections.abc import Iterable, Iterator

import msgspec

from notebound.context.tokens import Count
from notebound.evidence.values import Note
from notebound.session.events import ModelReply, Result, ToolOk, ToolSpec
from notebound.session.steps import Entry, Step
from notebound.session.values import Image

MESSAGE_TOKENS = 12
CALL_TOKENS = 24
"""What a server adds around a message and around a call, with a margin."""


class Context(msgspec.Struct, frozen=True):
    """A request is `instructions` and `tools`, then `opening` as the user's messages, then `recent`.

    `task`, `notes` and `leads` repeat parts of `opening` as data, for models that read no prose.
    """

    instructions: str
    tools: tuple[ToolSpec, ...]
    opening: tuple[str, ...]
    recent: tuple[Entry, ...]
    task: str
    notes: tuple[Note, ...]
    leads: tuple[str, ...]
    limit: int
    reply_tokens: int
    estimate: int = 0
    """Our count of the request."""
    tokens: int = 0
    """The request, corrected by what the server last reported, with the room for the reply."""
    last_cited: tuple[str, ...] = ()
    """The sources of the answer before, best first, for models that read no prose."""

    @property
    def steps(self) -> list[Step]:
        return [entry for entry in self.recent if isinstance(entry, Step)]

    def __str__(self) -> str:
        blocks = [f"[instructions]\n{self.instructions}"] if self.instructions else []
        if self.instructions:
            blocks.append("\n".join(["[tools]", *map(as_json, self.tools)]))
        blocks += [f"[user]\n{text}" for text in self.opening]
        return "\n\n".join([*blocks, *transcript(self.recent)])


def transcript(entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        if isinstance(entry, Step):
            calls = [f"{call.id}: {call.name} {as_json(call.arguments)}" for call in entry.reply.calls]
            yield "\n".join(filter(None, ["[model]", entry.reply.text, *calls]))
            yield from (f"[result of {call.id}]\n{result.text}" for call, result in entry.pairs())
        else:
            yield f"[user]\n{entry.text}"


def total_tokens(context: Context, count: Count) -> int:
    """The size of a request. A keyless model has no instructions, and reads no schemas either."""
    fixed = fixed_tokens(context.instructions, context.tools, count)
    opening = sum(count(text) + MESSAGE_TOKENS for text in context.opening)
    return fixed + opening + sum(entry_tokens(entry, count) for entry in context.recent)


def fixed_tokens(instructions: str, tools: tuple[ToolSpec, ...], count: Count) -> int:
    if not instructions:
        return 0
    return count(instructions) + MESSAGE_TOKENS + count(as_json(tools)) + MESSAGE_TOKENS * len(tools)


def entry_tokens(entry: Entry, count: Count) -> int:
    if not isinstance(entry, Step):
        return count(entry.text) + MESSAGE_TOKENS
    return reply_tokens(entry.reply, count) + sum(
        count(r.text) + image_tokens(r) for r in entry.results.values()
    )


def images_of(result: Result) -> tuple[Image, ...]:
    return result.images if isinstance(result, ToolOk) else ()


def image_tokens(result: Result) -> int:
    return sum(image.tokens + MESSAGE_TOKENS for image in images_of(result))


def without_images(result: Result, why: str) -> Result:
    if not (isinstance(result, ToolOk) and result.images):
        return result
    return msgspec.structs.replace(result, images=(), text=f"[The image is left out: {why}.]\n{result.text}")


def reply_tokens(reply: ModelReply, count: Count) -> int:
    """A step's size without the text of its results."""
    calls = sum(count(call.name) + count(as_json(call.arguments)) for call in reply.calls)
    framing = MESSAGE_TOKENS + (CALL_TOKENS + MESSAGE_TOKENS) * len(reply.calls)
    return count(reply.text) + reply.opaque_tokens + calls + framing


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
