"""From a reply as it came to one that can be run, journalled and sent back to any server."""

import json
import re
from typing import Any

from notebound.base.prompts import prompt
from notebound.context.view import as_json
from notebound.models.hosted.wire import RawCall, RawReply, at
from notebound.session.events import ToolSpec
from notebound.session.values import Call

_THOUGHT = re.compile(r"<(think|thinking|thought)>.*?(?:</\1>|\Z)", re.DOTALL)
_THOUGHT_END = re.compile(
    r"\A(?:(?!<think>).)*?</think>(?=\s*\n|\s*<tool_call>|\Z)|\A[^`\"<]*</think>", re.DOTALL
)
_FENCE = re.compile(r"\A```\w*\s*(.*?)\s*```\Z", re.DOTALL)
_TAGGED = re.compile(r"<tool_call>\s*(?=[{<\[`]|\Z)(.*?)(?:</tool_call>|(?=<tool_call>)|\Z)", re.DOTALL)
_MARKER = re.compile(r"\A(?:\[TOOL_CALLS\]|<\|python_tag\|>)\s*")
_FUNCTION = re.compile(r"<function=([^>]+)>")
_PARAMETER = re.compile(r"<parameter=([^>]+)>\n?(.*?)\n?</parameter>", re.DOTALL)
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_NO_NAME = "invalid_call"


def mended(raw: RawReply, tools: tuple[ToolSpec, ...]) -> tuple[str, tuple[Call, ...]]:
    """The text and the calls. What cannot be used becomes a call with a fault, which the model reads."""
    if raw.cut or raw.fault:
        name = raw.calls[-1].name if raw.calls else ""
        return "", (
            Call(name if _NAME.fullmatch(name) else _NO_NAME, fault=raw.fault or prompt("cut_short")),
        )
    text, calls = _without_thoughts(raw.text), raw.calls
    if tools and not calls:
        text, calls = _calls_in(text, tools)
    return text, tuple(map(_call, calls))


def _without_thoughts(text: str) -> str:
    """Some templates open the thought in the prompt, so that the reply has only its end."""
    return _THOUGHT.sub("", _THOUGHT_END.sub("", text) if "</think>" in text else text).strip()


def _calls_in(text: str, tools: tuple[ToolSpec, ...]) -> tuple[str, list[RawCall]]:
    """Calls that the server failed to parse, and left in the text."""
    if blocks := _TAGGED.findall(text):
        return _TAGGED.sub("", text).strip(), [_written_call(block, tools) for block in blocks]
    value = _parsed(_MARKER.sub("", text))
    calls = [_as_call(item) for item in (value if isinstance(value, list) else [value])]
    names = {tool.name for tool in tools}
    if calls and all(call.name in names for call in calls):
        return "", calls
    begun = re.match(r'\{\s*"name":\s*"([\w-]+)",\s*"(?:arguments|parameters)"', text)
    return ("", [RawCall(begun[1], text if value is None else calls[0].arguments)]) if begun else (text, [])


def _written_call(block: str, tools: tuple[ToolSpec, ...]) -> RawCall:
    if function := _FUNCTION.search(block):  # Qwen's form, in which every value is bare text.
        schema = next((tool.parameters for tool in tools if tool.name == function[1]), {})
        arguments = {}
        for name, text in _PARAMETER.findall(block):
            value = None if at(schema, "properties", name, "type") == "string" else _parsed(text)
            arguments[name] = text if value is None else value
        return RawCall(function[1], arguments)
    if isinstance(value := _parsed(block), dict):
        return _as_call(value)
    named = re.search(r'"name":\s*"([^"]*)"', block)
    return RawCall(named[1] if named else "", block)


def _as_call(value: Any) -> RawCall:
    return RawCall(str(at(value, "name") or ""), at(value, "arguments") or at(value, "parameters"))


def _call(raw: RawCall) -> Call:
    name = raw.name.strip().removeprefix("functions.")
    if not _NAME.fullmatch(name):
        return Call(
            _NO_NAME, fault=f"{name[:80]!a} is not the name of a tool. Call a tool by its exact name."
        )
    arguments = raw.arguments
    for _ in range(2):  # Some servers encode the arguments twice.
        if isinstance(arguments, str):
            arguments = _parsed(arguments) if arguments.strip() not in ("", "null") else {}
    if isinstance(arguments, dict) or raw.arguments is None:
        return Call(name, arguments or {})
    written = raw.arguments if isinstance(raw.arguments, str) else as_json(raw.arguments)
    return Call(name, fault=f"The arguments are not one valid JSON object: {written[:200]!r}. Call again.")


def _parsed(text: str) -> Any:
    """None if it is not JSON. A raw line break in a string is let through, as models write them."""
    try:
        return json.loads(_FENCE.sub(r"\1", text.strip()), strict=False, parse_constant=str)
    except (ValueError, RecursionError):
        return None
