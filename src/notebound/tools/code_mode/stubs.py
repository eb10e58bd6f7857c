"""Tools as Python functions: their names, their signatures, and a call's arguments."""

import builtins
import keyword
import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from notebound.session.events import ToolSpec
from notebound.tools.tool import Arguments

_TYPES = {
    "string": "str",
    "integer": "int",
    "number": "float",
    "boolean": "bool",
    "array": "list",
    "object": "dict",
    "null": "None",
}
_DEEPEST = 4


def by_function_name(specs: Iterable[ToolSpec]) -> dict[str, ToolSpec]:
    named: dict[str, ToolSpec] = {}
    for spec in specs:
        name = _identifier(spec.name)
        while name in named or hasattr(builtins, name):
            name += "_"
        named[name] = spec
    return named


def stub(name: str, spec: ToolSpec, returns: str, description: str) -> str:
    properties, required = spec.parameters.get("properties", {}), spec.parameters.get("required", ())
    parameters, lines = [], description.splitlines()
    for parameter, key in _parameters(spec).items():
        schema = properties[key] if isinstance(properties[key], dict) else {}
        default = f" = {schema['default']!r}" if "default" in schema else " = ..."
        kind = _annotation(schema, spec.parameters)
        parameters.append(f"{parameter}: {kind}{'' if key in required else default}")
        if "description" in schema:
            lines.append(f"{parameter}: {schema['description']}")
    if name == "read_file" and "offset" in properties:
        parameters.insert(1, "*")  # A second positional argument is a length: see dialect.py.
    return "\n  ".join([f"{name}({', '.join(parameters)}) -> {returns}", *filter(None, lines)])


def bind(name: str, spec: ToolSpec, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Arguments:
    """A call's arguments as the JSON object that the tool takes. Raises `TypeError`, as Python would."""
    parameters = _parameters(spec)
    if len(args) > len(parameters):
        raise TypeError(f"{name}() takes {len(parameters)} arguments at most, but {len(args)} were given")
    arguments = dict(zip(parameters.values(), args, strict=False))
    for parameter, value in kwargs.items():
        if (key := parameters.get(parameter, parameter)) in arguments:
            raise TypeError(f"{name}() got two values for {parameter!r}")
        arguments[key] = value
    try:
        return msgspec.json.decode(msgspec.json.encode(arguments, order=None), type=Arguments)
    except (TypeError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise TypeError(f"{name}() takes only values that JSON can hold: {error}") from error


def _parameters(spec: ToolSpec) -> dict[str, str]:
    """The schema's key for each parameter, with the required ones first."""
    required = spec.parameters.get("required", ())
    keys = sorted(spec.parameters.get("properties", {}), key=lambda key: key not in required)
    parameters: dict[str, str] = {}
    for key in keys:
        name = _identifier(key)
        while name in parameters:
            name += "_"
        parameters[name] = key
    return parameters


def _identifier(name: str) -> str:
    name = re.sub(r"\W|^(?=\d)|^$", "_", name)
    return f"{name}_" if keyword.iskeyword(name) else name


def _annotation(schema: object, root: dict[str, Any], depth: int = 0) -> str:
    if not isinstance(schema, dict) or depth > _DEEPEST:
        return "Any"

    def inner(part: object) -> str:
        return _annotation(part, root, depth + 1)

    if isinstance(reference := schema.get("$ref"), str):
        definitions = root.get("$defs") or root.get("definitions") or {}
        return inner(definitions.get(reference.rpartition("/")[2]))
    if "enum" in schema or "const" in schema:
        return " | ".join(map(repr, schema.get("enum") or [schema.get("const")]))
    if choices := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return " | ".join(dict.fromkeys(map(inner, choices)))
    kind = schema.get("type")
    if isinstance(kind, list):
        return " | ".join(inner(schema | {"type": one}) for one in kind)
    if kind == "array" and schema.get("items"):
        return f"list[{inner(schema['items'])}]"
    if fields := schema.get("properties"):
        return "{" + ", ".join(f"{key!r}: {inner(field)}" for key, field in fields.items()) + "}"
    return _TYPES.get(str(kind), "Any")
