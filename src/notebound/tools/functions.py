"""A plain function as a tool: the schema comes from its type hints and its docstring."""

import inspect
from collections.abc import Callable
from typing import Any, get_type_hints

from notebound.errors import UsageError
from notebound.threads import in_thread
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Arguments, Tool, ToolFailure


def function_tool(function: Callable[..., Any], **traits: Any) -> Tool:
    """`traits` are further fields of `Tool`."""
    import pydantic

    name = traits.pop("name", function.__name__)
    description = inspect.getdoc(function)
    if not description:
        raise UsageError(f"The tool {name} has no docstring. Write one: it is what the model reads.")
    parameters = inspect.signature(function).parameters
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        key: (hints.get(key, Any), ... if parameter.default is parameter.empty else parameter.default)
        for key, parameter in parameters.items()
        if key != "run_context"
    }
    model = pydantic.create_model(name, __config__=pydantic.ConfigDict(extra="forbid"), **fields)

    def validate(arguments: Arguments) -> Arguments:
        given = {key: value for key, value in arguments.items() if value is not None}
        try:
            return dict(model.model_validate(given))
        except pydantic.ValidationError as error:
            faults = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise ToolFailure(f"Wrong arguments for {name}({', '.join(fields)}). {faults}") from error

    async def run(arguments: Arguments, run_context: RunContext) -> object:
        if "run_context" in parameters:
            arguments = arguments | {"run_context": run_context}
        if inspect.iscoroutinefunction(function):
            return await function(**arguments)
        return await in_thread(lambda: function(**arguments))

    return Tool(name, description, _terse(model.model_json_schema()), run, validate, **traits)


def _terse(schema: dict[str, Any]) -> dict[str, Any]:
    """Every request carries the schemas, so what tells a model nothing is left out."""
    properties = {
        key: {k: v for k, v in field.items() if k != "title" and (k != "default" or v)}
        for key, field in schema["properties"].items()
    }
    return {k: v for k, v in schema.items() if k not in ("title", "additionalProperties")} | {
        "properties": properties
    }
