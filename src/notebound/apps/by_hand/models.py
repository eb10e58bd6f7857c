"""One reply to a list of messages: {"action": "tool", "tool", "args"}, or {"action": "finish", "text"}."""

import re
from collections.abc import Iterable
from typing import Any

from notebound.apps.by_hand.messages import Message
from notebound.apps.by_hand.tools import TELLING, usable
from notebound.base.config.options import KEYLESS, Options
from notebound.base.prompts import prompt
from notebound.base.system.threads import run_sync
from notebound.context.view import Context
from notebound.models import load_model
from notebound.models.protocol import Model
from notebound.session.events import ModelReply, ToolOk, ToolSpec, UserMessage
from notebound.session.steps import Entry, Step
from notebound.session.values import Call
from notebound.tools.tool import Tool

Reply = dict[str, Any]

_TEXT = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
_PLAIN_TOOLS = {
    "add_note": ToolSpec("add_note", "Keep a fact, with the name of its file.", _TEXT),
    "write_summary": ToolSpec("write_summary", "Write the answer to output/answer.txt.", _TEXT),
}
_REPLY_TOKENS = 2000
_MORE = re.compile(r"\[More: offset=(\d+)\]")
_FILES = "FILES: "


def ask_model(model: str | Model, messages: list[Message], menu: Iterable[object]) -> Reply:
    """A keyless model surveys the documents, whatever the task."""
    if model in KEYLESS:
        return _survey(messages)
    asked = load_model(Options(model=model)) if isinstance(model, str) else model
    reply = run_sync(_ask(asked, _context(messages, usable(menu))))
    if reply.calls:
        return _call(reply.calls[0].name, **reply.calls[0].arguments)
    return {"action": "finish", "text": reply.text}


def _call(tool: str, /, **arguments: object) -> Reply:
    return {"action": "tool", "tool": tool, "args": arguments}


async def _ask(model: Model, context: Context) -> ModelReply:
    try:
        await model.open(lambda _: None)
        return await model.reply(context)
    finally:
        await model.close()


def _context(messages: list[Message], tools: Iterable[Tool]) -> Context:
    """A tool's message names its call, so the model's own messages add nothing."""
    recent: list[Entry] = []
    for number, message in enumerate(messages[1:], 1):
        if message["role"] == "tool":
            call = Call(message["name"], message.get("args", {}), f"c{number}")
            result = ToolOk(call.id, call.name, message["content"])
            recent.append(Step(ModelReply(calls=(call,)), {call.id: result}))
        elif message["role"] != "assistant":
            recent.append(UserMessage(message["content"]))
    specs = tuple(({tool.name: tool.spec for tool in tools} | _PLAIN_TOOLS).values())
    task = messages[0]["content"]
    return Context(prompt("by_hand"), specs, (task,), tuple(recent), task, (), (), 0, _REPLY_TOKENS)


def _survey(messages: list[Message]) -> Reply:
    """Its progress is in the notes: lines of files, then one line for each file."""
    notes = messages[1]["content"].splitlines()[1:]
    last: Message = messages[-1] if messages[-1]["role"] == "tool" else {"name": "", "content": ""}
    first_line, *rest = last["content"].splitlines() or [""]
    listings = [line.removeprefix(_FILES).split(" | ") for line in notes if line.startswith(_FILES)]
    match last["name"]:
        case "write_summary":
            return {"action": "finish", "text": "Answer written to output/answer.txt"}
        case "list_files" if not rest:
            return {"action": "finish", "text": f"There is nothing to survey: {first_line}"}
        case "list_files":
            return _call("add_note", text=_FILES + " | ".join(rest))
        case "read_note":
            return _call("add_note", text=f"{last['args']['path']}: {first_line.removeprefix(TELLING)}")
    if not listings:
        return _call("list_files")
    if more := _MORE.fullmatch(listings[-1][-1]):
        return _call("list_files", offset=int(more[1]))
    facts = [line for line in notes if not line.startswith(_FILES)]
    for name in (name for listing in listings for name in listing if not _MORE.fullmatch(name)):
        if not any(fact.startswith(f"{name}:") for fact in facts):
            return _call("read_note", path=name, key_sentence=True)
    return _call("write_summary", path="output/answer.txt", text="\n".join(facts))
