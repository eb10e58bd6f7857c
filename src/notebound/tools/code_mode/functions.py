"""The functions that a model's code can call. Each call goes through the gate and the journal."""

from collections.abc import Awaitable, Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any

from notebound.context.view import as_json
from notebound.session.events import Blocked, ToolOk, ToolSpec
from notebound.session.values import Call
from notebound.tools.code_mode import dialect
from notebound.tools.code_mode.dialect import Caller
from notebound.tools.code_mode.stubs import bind, by_function_name, stub
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Arguments, ToolFailure

if TYPE_CHECKING:
    from pydantic_monty import ExternalResult

MOST_CHARACTERS = 50_000_000
"""In all the results of one block. The journal keeps them, so a runaway loop must not fill the disk."""

_END: "ExternalResult" = {"exception": SystemExit()}
"""An answer unwinds the block, and does not abort it: if it is sent back, the variables are still there."""


@dataclass(frozen=True)
class Shape:
    """What a function returns. A tool's text is written for a model, and code wants the bare value."""

    annotation: str
    value: Callable[[Caller, Arguments], Awaitable[object]]
    remark: str = ""


async def _text(call: Caller, arguments: Arguments) -> str:
    return (await call(arguments)).text


async def _all_names(call: Caller, arguments: Arguments) -> list[str]:
    result = await call(arguments)
    names = list(result.leads)
    while result.text.rpartition("\n")[2].startswith("[More: ") and result.leads:
        result = await call(arguments | {"offset": max(int(arguments.get("offset") or 0), 0) + len(names)})
        names += result.leads
    return names


async def _whole_text(call: Caller, arguments: Arguments) -> str:
    pages: list[str] = []
    while True:
        result = await call(arguments | {"key_sentence": False} if "key_sentence" in arguments else arguments)
        page = result.text.removeprefix(result.data["source"]).partition(":\n")[2]
        if result.data["end"] >= result.data["length"]:
            return "".join([*pages, page])
        pages.append(page.rpartition("\n[More: ")[0])
        arguments = arguments | {"offset": result.data["end"]}


async def _hits(call: Caller, arguments: Arguments) -> list[dict[str, object]]:
    findings = (await call(arguments)).data["findings"]
    return [
        {"source": hit["source"], "quote": hit["quote"], "strong": not at and "sure" in findings}
        for at, hit in enumerate(findings.get("evidence", ()))
    ]


async def _citation(call: Caller, arguments: Arguments) -> str:
    return f"[{(await call(arguments)).data['id']}]"


_TEXT = Shape("str", _text)
_CORE_SHAPES = {
    "list_files": Shape("list[str]", _all_names),
    "read_file": Shape("str", _whole_text, 'Gives all of that text. A table row reads "a | b | c".'),
    "search": Shape("list[{'source': str, 'quote': str, 'strong': bool}]", _hits),
    "add_note": Shape("str", _citation, 'Gives the citation, like "[n3]".'),
}
_FINAL_ANSWER = ToolSpec(
    "write_summary",
    "Give the final answer and end. found=False if the sources do not answer.",
    {
        "properties": {"value": {"type": "string"}, "found": {"type": "boolean", "default": True}},
        "required": ["value"],
    },
)


def _shape(tool: str, users_tools: Collection[str]) -> Shape:
    return _TEXT if tool in users_tools else _CORE_SHAPES.get(tool, _TEXT)


def stubs(specs: Iterable[ToolSpec], users_tools: Collection[str]) -> str:
    lines = []
    for name, spec in _functions(specs).items():
        shape = _shape(spec.name, users_tools)
        if spec is _FINAL_ANSWER:
            lines.append(stub(name, spec, "Never", spec.description))
        elif name != "write_summary":
            lines.append(stub(name, spec, shape.annotation, f"{spec.description} {shape.remark}".strip()))
    return "\n".join(lines)


def _functions(specs: Iterable[ToolSpec]) -> dict[str, ToolSpec]:
    return by_function_name(specs) | {"final_answer": _FINAL_ANSWER}


class Functions:
    """The host's side of one block."""

    def __init__(self, run_context: RunContext, code: str) -> None:
        self._run_context = run_context
        self._numbers = count(1)
        self._characters = 0
        self.specs = _functions(run_context.offered)
        self._users_tools = run_context.resources.users_tools
        self._as_data = dialect.used_as_data(code)
        if "list_files" in self.specs.keys() - self._users_tools:
            self.specs.setdefault("list_dir", self.specs["list_files"])
        self.answered = False

    async def call(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> "ExternalResult":
        if self.answered:
            return _END
        spec = self.specs[name]
        value_of = _shape(spec.name, self._users_tools).value
        try:
            if spec.name not in self._users_tools:
                args, kwargs, value_of = dialect.translated(name, args, kwargs, value_of, self._as_data)
            arguments = bind(name, spec, args, kwargs)
        except TypeError as error:
            return {"exception": error}
        if spec is _FINAL_ANSWER and "value" in arguments:
            value = arguments.pop("value")
            arguments["text"] = value if isinstance(value, str) else as_json(value)
        try:
            value = await value_of(self._caller(spec.name), arguments)
        except _Failed as failure:
            return {"exception": failure.args[0]}
        return _END if self.answered else {"return_value": value}

    def _caller(self, tool: str) -> Caller:
        async def call(arguments: Arguments) -> ToolOk:
            inner = Call(tool, arguments, f"{self._run_context.call.id}.{next(self._numbers)}")
            result = await self._run_context.run_inner(inner)
            self._characters += len(result.text) + len(as_json(arguments))
            if self._characters > MOST_CHARACTERS:
                raise ToolFailure(
                    f"A block's calls may carry {MOST_CHARACTERS:,} characters. Do less in one."
                )
            if isinstance(result, ToolOk):
                self.answered = result.draft is not None
                if tool == _FINAL_ANSWER.name and not self.answered:
                    raise _Failed(RuntimeError(result.text))
                return result
            kind = PermissionError if isinstance(result, Blocked) else RuntimeError
            raise _Failed(kind(result.text.removeprefix("Error: ")))

        return call


class _Failed(Exception):
    """Carries the exception that the code is to see, apart from any of our own."""
