"""A plain function as a tool: the schema comes from its type hints and its docstring."""

import asyncio
import inspect
import re
import threading
import warnings
from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from contextlib import aclosing, closing
from itertools import islice
from typing import Any

from notebound.base.system.threads import in_thread, in_thread_until_cancelled
from notebound.errors import UsageError
from notebound.tools.adapters.declared import declared_traits
from notebound.tools.adapters.signature import Signature, innermost
from notebound.tools.arguments import validator
from notebound.tools.results import MOST_CHARACTERS, as_output
from notebound.tools.run_context import RunContext, ToolResult
from notebound.tools.tool import Arguments, PauseForInput, Tool

_LONGEST_NAME = 64
_ARGS_SECTION = re.compile(r"^Arg(?:ument)?s:\n((?:[ \t]+\S.*\n?)+)", re.MULTILINE)
_ARGUMENT = re.compile(r"^([ \t]+)(\w+)(?: \(.*?\))?:(.*(?:\n\1[ \t].*)*)\n?", re.MULTILINE)


def function_tool(function: Callable[..., Any], **traits: Any) -> Tool:
    """`traits` are further fields of `Tool`. They win over what the function declares."""
    inner = innermost(function)
    traits = declared_traits(function) | traits
    name = traits.pop("name", None) or _name(function, inner)
    if name != portable_name(name):
        raise UsageError(
            f"A tool cannot be called {name!r}: model servers take up to {_LONGEST_NAME} ASCII letters, "
            "digits, - and _. Rename it, or use @notebound.tool(name=...)."
        )
    own_docstring = inspect.getdoc(function) if inspect.isroutine(function) else None
    docstring = traits.pop("description", None) or own_docstring or inspect.getdoc(inner)
    if not docstring:
        warnings.warn(f"The tool {name} has no docstring, so the model has only its name.", stacklevel=2)
        docstring = name.replace("_", " ")
    signature = Signature(name, function)
    schema = signature.schema()
    description = _describe_parameters(docstring, schema["properties"])

    # Our own tools write the session and the index, which must not be broken off at any line.
    ours = str(getattr(inner, "__module__", "")).startswith("notebound.")
    call_in_thread = in_thread if ours else in_thread_until_cancelled

    async def run(arguments: Arguments, run_context: RunContext) -> object:
        positional, keywords = signature.bind(arguments, run_context)
        if inspect.iscoroutinefunction(function):
            return await function(*positional, **keywords)
        value = await call_in_thread(lambda: function(*positional, **keywords))
        if inspect.isasyncgen(value):
            return await _follow_async(value, run_context)
        if inspect.isgenerator(value) and inspect.isgeneratorfunction(inner):
            return await _follow(value, run_context)
        if isinstance(value, Iterator):
            return await in_thread(lambda: list(islice(value, MOST_CHARACTERS)))
        return await value if inspect.isawaitable(value) else value

    origin = getattr(getattr(inner, "__code__", None), "co_filename", "")
    validate = validator(name, schema, signature.convert)
    return Tool(name, description, schema, run, validate, origin=origin, builtin=ours, **traits)


def portable_name(name: str) -> str:
    """The nearest name that every model server accepts."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:_LONGEST_NAME]


def _name(function: object, inner: object) -> str:
    own = getattr(function, "__name__", None) if inspect.isroutine(inner) else None
    return str(own or getattr(inner, "__name__", type(inner).__name__))


def _describe_parameters(docstring: str, properties: dict[str, Any]) -> str:
    """Moves the entries of an `Args:` section into the schema, and returns the rest of the docstring."""

    def move(section: re.Match[str]) -> str:
        for _, key, text in _ARGUMENT.findall(section[1]):
            if key in properties:
                properties[key].setdefault("description", " ".join(text.split()))
        return _ARGUMENT.sub("", section[1])

    return re.sub(r"\n{3,}", "\n\n", _ARGS_SECTION.sub(move, docstring)).strip()


async def _follow(steps: Generator[object, Any, object], run_context: RunContext) -> object:
    """Each yield is progress. The result is what is returned or, failing that, what was yielded last."""
    abandoned = threading.Event()

    def follow() -> object:
        last = None
        with closing(steps):
            while True:
                try:
                    last = next(steps)
                except StopIteration as end:
                    return last if end.value is None else end.value
                if abandoned.is_set() or isinstance(last, PauseForInput):
                    return last
                _report(last, run_context)

    try:
        return await in_thread(follow)
    finally:
        abandoned.set()


async def _follow_async(steps: AsyncGenerator[object, Any], run_context: RunContext) -> object:
    last = None
    async with aclosing(steps):
        async for last in steps:
            if isinstance(last, PauseForInput):
                break
            _report(last, run_context)
            await asyncio.sleep(0)  # Lets the time limit end a generator that never waits.
    return last


def _report(progress: object, run_context: RunContext) -> None:
    if progress is not None and not (isinstance(progress, ToolResult) and progress.logged):
        run_context.log(as_output(progress).text)
