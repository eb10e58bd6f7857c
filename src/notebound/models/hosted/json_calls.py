"""Tool calling for a server that has none: the tools are described in words, and a reply is one JSON call."""

from msgspec.structs import replace

from notebound.base.prompts import prompt
from notebound.context.view import Context, as_json
from notebound.models.hosted.wire import Json
from notebound.session.events import ModelReply, ToolSpec, UserMessage
from notebound.session.steps import Entry, Step


def as_text(context: Context) -> Context:
    """The same context with no tools, calls or results: only what the assistant and the user say."""
    described = [prompt("json_calls"), *map(as_json, context.tools)] if context.tools else []
    recent = [said for entry in context.recent for said in _said(entry)]
    instructions = "\n".join([context.instructions, *described])
    return replace(context, instructions=instructions, tools=(), recent=tuple(recent))


def call_schema(tools: tuple[ToolSpec, ...]) -> Json:
    return {
        "anyOf": [
            {
                "type": "object",
                "properties": {"name": {"const": tool.name}, "arguments": tool.parameters},
                "required": ["name", "arguments"],
                "additionalProperties": False,
            }
            for tool in tools
        ]
    }


def _said(entry: Entry) -> list[Entry]:
    if not isinstance(entry, Step) or not entry.reply.calls:
        return [entry]
    calls = [as_json({"name": call.name, "arguments": call.arguments}) for call in entry.reply.calls]
    results = [f"Result of {call.name}:\n{result.text}" for call, result in entry.pairs()]
    reply = ModelReply("\n".join(filter(None, [entry.reply.text, *calls])))
    return [Step(reply), UserMessage("\n\n".join(results))]
