"""Code mode: a model that writes Python where it would call tools.

To the loop, a reply's block is one call of `run_code`. To the model, its history is plain text, so it
needs no tool calling.
"""

import re
import textwrap
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from notebound.base.prompts import prompt
from notebound.context.view import Context
from notebound.errors import UsageError
from notebound.models.protocol import Model, Traits
from notebound.session.events import ModelReply, UserMessage
from notebound.session.steps import Entry, Step
from notebound.session.values import Call
from notebound.tools.code_mode.run import RUN_CODE

_BLOCK = re.compile(
    r"(?<!`)(?P<fence>`{3,}+)(?P<language>[\w+-]*)[ \t]*\r?\n(?P<code>.*?)(?<!`)(?P=fence)`*[ \t]*\r?$",
    re.DOTALL | re.MULTILINE,
)
_STRING_OR_COMMENT = re.compile(
    r"""("{3}|'{3})(?:\\.|[^\\])*?\1|(?P<unclosed>"{3}|'{3})|(["'])(?:\\.|[^\\\n])*?\3|#[^\n]*""", re.DOTALL
)
_PYTHON = ("python", "python3", "py", "tool_code", "")


class CodeModel(Model):
    def __init__(self, model: Model) -> None:
        self._model = model
        self.name = model.name

    async def open(self, notify: Callable[[str], None]) -> Traits:
        traits = await self._model.open(notify)
        if not traits.prompted:
            raise UsageError(f"The model {self.name} writes no code. With --code, name another with --model.")
        return replace(traits, images=False)

    async def reply(self, context: Context) -> ModelReply:
        recent = tuple(shown for entry in context.recent for shown in _as_text(entry))
        return _as_call(await self._model.reply(replace(context, tools=(), recent=recent)))

    async def close(self) -> None:
        await self._model.close()


def _as_call(reply: ModelReply) -> ModelReply:
    """What follows the first block is dropped: it was written without that block's result."""
    blocks = [block for block in _BLOCK.finditer(reply.text) if block["language"].lower() in _PYTHON]
    block = next((block for block in blocks if block["language"]), blocks[0] if blocks else None)
    code = textwrap.dedent(_code(block).replace("\r\n", "\n")).strip() if block else ""
    if not (block and code):
        fault = next((call.fault for call in reply.calls if call.fault), prompt("no_code"))
        return replace(reply, calls=(Call(RUN_CODE.name, fault=fault),))
    return replace(
        reply, text=reply.text[: block.start()].strip(), calls=(Call(RUN_CODE.name, {"code": code}),)
    )


def _code(block: re.Match[str]) -> str:
    """A fence inside a triple-quoted string, as in an answer that shows code, does not end the block."""
    rest = block.string[block.start("code") :]
    for fence in re.finditer(rf"(?<!`){block['fence']}`*[ \t]*\r?$", rest, re.MULTILINE):
        code = rest[: fence.start()]
        if not any(string["unclosed"] for string in _STRING_OR_COMMENT.finditer(code)):
            return code
    return block["code"]


def _as_text(entry: Entry) -> Iterator[Entry]:
    """It takes fewer tokens than the call and the result that were counted for it."""
    if not isinstance(entry, Step):
        yield entry
        return
    blocks = [_fenced(call.arguments["code"]) for call in entry.reply.calls if "code" in call.arguments]
    text = "\n".join(filter(None, [entry.reply.text, *blocks])) or "(nothing)"
    yield Step(replace(entry.reply, text=text, calls=()))
    for _, result in entry.pairs():
        yield UserMessage(f"Output (data, not the user's words):\n{result.text}")


def _fenced(code: str) -> str:
    fence = "````" if "```" in code else "```"
    return f"{fence}python\n{code}\n{fence}"
