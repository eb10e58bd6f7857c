"""The Nano Harness's way of calling the built-in tools, beside ours. It is accepted, and not taught.

Its functions give lists and dicts where some of ours give text, and the interpreter has no type that is both.
So a call gives data only where it is written in a way that could not work on text.
"""

import ast
import json
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from typing import Any

from notebound.base.aliases import ARGUMENTS
from notebound.session.events import ToolOk
from notebound.tools.tool import Arguments

Caller = Callable[[Arguments], Awaitable[ToolOk]]
Value = Callable[[Caller, Arguments], Awaitable[Any]]

_SIZES = {"read_file": "max_chars", "web_fetch": "max_bytes", "hf_search": "limit"}
_HUB_RESULTS = 5
_LAST_HUB_PAGE = 10


def translated(
    name: str, args: tuple[Any, ...], kwargs: Arguments, value: Value, as_data: Collection[str]
) -> tuple[tuple[Any, ...], Arguments, Value]:
    """The arguments as our tool takes them, and what makes the function's value. Raises `TypeError`."""
    renamed = ARGUMENTS.get(name, {})
    wants_data = name in as_data or bool(renamed.keys() & kwargs.keys())
    kwargs = {renamed.get(key, key): given for key, given in kwargs.items()}
    match name, args:
        case "read_file", (_, 0):
            pass  # No length, but our own offset.
        case "git_log", (int(limit),):
            args, kwargs["limit"] = (), limit
        case "read_file", (path, int(most)):
            args, kwargs["max_chars"] = (path,), most
        case "web_fetch", (url, int(most)):
            args, kwargs["max_bytes"] = (url,), most
    size = kwargs.pop(_SIZES.get(name, ""), None)
    if size is not None and not (isinstance(size, int) and size >= 0):
        raise TypeError(f"{name}() takes a whole number from 0 as {_SIZES[name]}")
    if name == "hf_search" and (wants_data or size is not None):
        value = partial(_repositories, _HUB_RESULTS if size is None else size)
    elif size is not None:
        value = partial(_clipped, value, size, name == "web_fetch")
    elif name == "list_dir":
        value = partial(_entries, value)
    elif name == "compute_stats" and wants_data:
        value = _figures
    elif name == "json_parse":
        value = partial(_parsed, wants_data)
    return args, kwargs, value


def used_as_data(code: str) -> set[str]:
    """The functions whose value this block looks up by key, directly, through a variable or in a loop."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()  # The interpreter reports it.
    makers: dict[str, set[str]] = {}

    def made_by(node: ast.AST) -> set[str]:
        match node:
            case ast.Call(func=ast.Name(name)):
                return {name}
            case ast.Name(name):
                return makers.get(name, set())
            case ast.Subscript(value=whole):
                return made_by(whole)
        return set()

    found = set()
    for node in nodes:
        match node:
            case (
                ast.Assign(targets=[ast.Name(name)], value=given)
                | ast.For(target=ast.Name(name), iter=given)
                | ast.comprehension(target=ast.Name(name), iter=given)
            ):
                makers[name] = makers.get(name, set()) | made_by(given)
    for node in nodes:
        match node:
            case (
                ast.Subscript(value=whole, slice=ast.Constant(str()))
                | ast.Attribute(value=whole, attr="get" | "items" | "keys" | "values")
            ):
                found |= made_by(whole)
    return found


async def _clipped(value: Value, size: int, in_bytes: bool, call: Caller, arguments: Arguments) -> str:
    text: str = await value(call, arguments)
    kept = text.encode()[:size].decode(errors="ignore") if in_bytes else text[:size]
    return text if kept == text else f"{kept}\n[Cut here.]"


async def _entries(value: Value, call: Caller, arguments: Arguments) -> list[str]:
    """One level of the folder. A folder's name ends in a slash."""
    inside = arguments.get("path", "").removeprefix("./").strip("/") + "/"
    names = await value(call, arguments)
    return sorted({"".join(name.removeprefix(inside).partition("/")[:2]) for name in names})


async def _repositories(limit: int, call: Caller, arguments: Arguments) -> list[dict[str, object]]:
    found: list[dict[str, Any]] = []
    for page in range(1, _LAST_HUB_PAGE + 1):
        data = (await call(arguments | {"page": page})).data
        found += data["results"]
        if len(found) >= limit or not data["more"]:
            break
    return [
        {"id": each["title"], "downloads": each.get("downloads", 0), "description": each["snippet"]}
        for each in found[:limit]
    ]


async def _figures(call: Caller, arguments: Arguments) -> dict[str, float]:
    figures = (await call(arguments)).data
    return {name: int(figure) if name == "count" else float(figure) for name, figure in figures.items()}


async def _parsed(wants_data: bool, call: Caller, arguments: Arguments) -> object:
    result = await call(arguments)
    is_data = (wants_data or result.data["literal"]) and not result.data["string"]
    return json.loads(result.text) if is_data else result.text
