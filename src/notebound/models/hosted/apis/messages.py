"""Anthropic's Messages API: a context as a request, and a stream as a reply."""

import json
from collections.abc import Collection
from typing import Any

from notebound.context.view import Context, images_of
from notebound.models.hosted import quirks as q
from notebound.models.hosted.apis.endings import end
from notebound.models.hosted.failures import Failure
from notebound.models.hosted.wire import Json, RawCall, RawReply, at, number, objects, text_of, wire_id
from notebound.session.events import ModelReply, Result, ToolOk, ToolSpec
from notebound.session.steps import Step
from notebound.session.values import Usage

NAME, PATH = "Messages", "/messages"
_ROOMY_REPLY = 32_000
"""The API requires a cap, and the model thinks within it."""
_SMALLEST_BUDGET = 1024
_BUDGETS = {"minimal": _SMALLEST_BUDGET, "low": 2048, "medium": 8192}
_THOUGHTS = ("thinking", "redacted_thinking")
_JOINED = ("text", "thinking", "signature", "partial_json")


def request(context: Context, quirks: Collection[str]) -> Json:
    """The server joins messages of one role that follow each other."""
    messages: list[Json] = [{"role": "user", "content": text} for text in context.opening]
    for entry in context.recent:
        messages += (
            _messages(entry, quirks) if isinstance(entry, Step) else [{"role": "user", "content": entry.text}]
        )
    body: Json = {"messages": messages, "stream": True}
    if context.instructions:
        body["system"] = context.instructions
    if context.tools:
        body["tools"] = list(map(_tool, context.tools))
    return body


def options(effort: str | None, cap: int | None, schema: Json | None, quirks: Collection[str]) -> Json:
    """The schema is left out: this API takes only a subset of JSON Schema, and all its models call tools."""
    cap = cap or _ROOMY_REPLY
    if effort is None:
        return {"max_tokens": cap}
    if effort == "none" and q.ALWAYS_THINKS not in quirks:
        off = "between_tools" if q.BETWEEN_TOOLS in quirks else "disabled"
        return {"max_tokens": cap, "thinking": {"type": off}}
    thinking: Json | None = {"type": "adaptive"}
    if q.THINKING_BUDGET in quirks:
        budget = min(_BUDGETS.get(effort, cap), cap // 2)
        thinking = {"type": "enabled", "budget_tokens": budget} if budget >= _SMALLEST_BUDGET else None
    level = "low" if effort in ("none", "minimal") else effort
    return {"max_tokens": cap, "thinking": thinking, "output_config": {"effort": level}}


def read(events: list[Json]) -> RawReply:
    message = next((event for event in events if event.get("type") == "message"), None) or _joined(events)
    if not message.get("stop_reason"):
        raise Failure("its reply broke off")
    reported, blocks = message.get("usage"), objects(message, "content")
    raw = RawReply(
        text="".join(text_of(block.get("text")) for block in blocks if block.get("type") == "text"),
        calls=[RawCall(text_of(use.get("name")), use.get("input")) for use in _uses(blocks)],
        usage=_usage(reported),
        reasoning_tokens=number(reported, "output_tokens_details", "thinking_tokens"),
    )
    end(raw, str(message["stop_reason"]), text_of(at(message, "stop_details", "explanation")))
    if any(block.get("type") in _THOUGHTS for block in blocks):
        raw.opaque["content"] = [block for block in blocks if block.get("text", "no text").strip()]
    return raw


def _tool(tool: ToolSpec) -> Json:
    """A choice at the top of a schema is refused. The arguments are still checked against it here."""
    schema = {key: value for key, value in tool.parameters.items() if key not in ("anyOf", "oneOf", "allOf")}
    return {"name": tool.name, "description": tool.description, "input_schema": schema | {"type": "object"}}


def _messages(step: Step, quirks: Collection[str]) -> list[Json]:
    blocks = (q.NO_REASONING not in quirks and _as_it_came(step.reply)) or _rebuilt(step.reply)
    results = [
        _result(use["id"], result) for use, (_, result) in zip(_uses(blocks), step.pairs(), strict=True)
    ]
    said = {"role": "assistant", "content": blocks}
    return [said, {"role": "user", "content": results}] if results else [said]


def _as_it_came(reply: ModelReply) -> list[Json]:
    """A reply with thinking must go back unchanged, which it can unless a call in it had to be mended."""
    blocks = objects(reply.opaque, "content")
    whole = [use.get("input") for use in _uses(blocks)] == [call.arguments for call in reply.calls]
    return blocks if whole and (reply.calls or reply.text) else []


def _rebuilt(reply: ModelReply) -> list[Json]:
    text = reply.text.strip() or ("" if reply.calls else "(empty)")
    uses = [{"type": "tool_use", "id": wire_id(c), "name": c.name, "input": c.arguments} for c in reply.calls]
    return [{"type": "text", "text": text}, *uses] if text else [*uses]


def _result(call_id: str, result: Result) -> Json:
    content: list[Json] = [{"type": "text", "text": result.text if result.text.strip() else "(empty)"}]
    for image in images_of(result):
        source = {"type": "base64", "media_type": "image/jpeg", "data": image.base64}
        content.append({"type": "image", "source": source})
    block: Json = {"type": "tool_result", "tool_use_id": call_id, "content": content}
    return block if isinstance(result, ToolOk) else block | {"is_error": True}


def _uses(blocks: list[Json]) -> list[Json]:
    return [block for block in blocks if block.get("type") == "tool_use"]


def _joined(events: list[Json]) -> Json:
    """The message that a stream stands for. Its counts are running totals, so the last of each holds."""
    message: Json = {}
    usage: Json = {}
    blocks: dict[int, Json] = {}
    for event in events:
        reported = at(event, "message", "usage") or event.get("usage")
        usage |= {name: count for name, count in _object(reported).items() if count}
        match event.get("type"):
            case "content_block_start":
                blocks[number(event, "index")] = _object(event.get("content_block"))
            case "content_block_delta":
                block = blocks.get(number(event, "index"), {})
                for name in _JOINED:
                    if piece := text_of(at(event, "delta", name)):
                        block[name] = text_of(block.get(name)) + piece
            case "message_delta":
                message |= _object(event.get("delta"))
    for block in blocks.values():
        if written := block.pop("partial_json", None):
            block["input"] = _arguments(written)
    return message | {"content": list(blocks.values()), "usage": usage}


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _arguments(written: str) -> Any:
    try:
        return json.loads(written, parse_constant=str)
    except (ValueError, RecursionError):
        return written


def _usage(reported: Any) -> Usage:
    """Unlike OpenAI's, this API's `input_tokens` leaves out what was read from or written to the cache."""
    cached, written = (number(reported, f"cache_{kind}_input_tokens") for kind in ("read", "creation"))
    tokens = number(reported, "input_tokens") + cached + written
    return Usage(0, tokens, cached, number(reported, "output_tokens"), cache_write_tokens=written)
