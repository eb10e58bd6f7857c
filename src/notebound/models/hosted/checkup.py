"""Trying a hosted model with a few small requests, to say what works and what to change."""

from collections.abc import AsyncIterator, Callable
from difflib import get_close_matches
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from notebound.base.config.network import proxy_for
from notebound.context.view import Context
from notebound.errors import UsageError
from notebound.models.hosted.model import HostedModel
from notebound.models.hosted.quirks import NO_TOOLS
from notebound.models.hosted.windows import how_to_raise, listed_models
from notebound.models.protocol import ModelError
from notebound.session.events import ToolOk, ToolSpec
from notebound.session.steps import Step

SMALLEST_WINDOW, ROOMY_WINDOW = 2000, 8000
_TOOL = ToolSpec(
    "look_up",
    "Look up a word.",
    {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]},
)


class Finding(Struct, frozen=True):
    subject: str
    verdict: Literal["ok", "note", "failed"]
    text: str


async def examine(model: HostedModel, notify: Callable[[str], None]) -> AsyncIterator[Finding]:
    """It starts from nothing, so what was learnt about the server earlier is learnt anew."""
    model.quirks.forget()
    try:
        try:
            traits = await model.open(notify)
        except UsageError as error:  # A variable that names a proxy or an authority is wrong.
            yield Finding("connection", "failed", str(error))
            return
        try:
            reply = await model.reply(_context("Reply with the word OK."))
        except ModelError as error:
            yield Finding("connection", "failed", f"{error}{await _other_names(model)}")
            return
        url = model.endpoint.server.base_url
        way = f", through {proxy}" if (proxy := proxy_for(url)) else ""
        yield Finding("connection", "ok", f"{url}, {model.api.NAME} API{way}")
        yield _window(model, traits.window)
        if reply.usage.input_tokens:
            yield Finding("usage", "ok", "the server counts tokens")
        else:
            yield Finding(
                "usage", "note", "The server counts no tokens, so caps and costs rest on estimates."
            )
        try:
            yield await _tool_calling(model)
        except ModelError as error:
            yield Finding("tool calling", "failed", str(error))
    finally:
        await model.close()


def _context(task: str, *tools: ToolSpec) -> Context:
    return Context("Be brief.", tools, (task,), (), task, (), (), limit=4096, reply_tokens=1024)


async def _other_names(model: HostedModel) -> str:
    names = [str(listed.get("id")) for listed in await listed_models(model.connection)]
    if not names or model.endpoint.model in names:
        return ""
    return f" The server lists {', '.join(get_close_matches(model.endpoint.model, names, 5, cutoff=0))}."


def _window(model: HostedModel, window: int | None) -> Finding:
    if window is None:
        advice = 'The server does not tell. Give --token-limit, or "window" in an entry for the model.'
        return Finding("window", "note", advice)
    if window >= ROOMY_WINDOW:
        return Finding("window", "ok", f"{window:,} tokens")
    small = window < SMALLEST_WINDOW
    effect = "is too small to work in" if small else "works, with short pages and many folds"
    return Finding(
        "window", "failed" if small else "note", f"{window:,} tokens {effect}. {how_to_raise(model.endpoint)}"
    )


async def _tool_calling(model: HostedModel) -> Finding:
    context = _context('Call the tool look_up with the word "heron".', _TOOL)
    reply = await model.reply(context)
    as_json = model.endpoint.entry.tools == "json" or NO_TOOLS in model.quirks
    if not reply.calls or any(call.fault or call.name != _TOOL.name for call in reply.calls):
        change = "Choose" if as_json else 'Set "tools": "json" in an entry for it, or choose'
        return Finding(
            "tool calling", "failed", f"The model made no usable call. {change} a model trained to use tools."
        )
    calls = tuple(replace(call, id=f"c{number}") for number, call in enumerate(reply.calls, 1))
    results = {call.id: ToolOk(call.id, call.name, "A wading bird.") for call in calls}
    step = Step(replace(reply, calls=calls, model=model.name), dict(results))
    await model.reply(replace(context, recent=(step,)))
    return Finding(
        "tool calling",
        "ok",
        f"{'by JSON replies' if as_json else 'native'}: a call and its result went through",
    )
