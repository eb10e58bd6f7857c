"""Checking a model's arguments against the JSON schema of a tool from elsewhere."""

from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for
from referencing import Registry

from notebound.tools.parameters import wrong_arguments
from notebound.tools.tool import Arguments


def checked(name: str, schema: dict[str, Any], arguments: Arguments) -> Arguments:
    """Raises `ToolFailure` for wrong arguments, and `SchemaError` or `Unresolvable` for a wrong schema."""
    kind = validator_for(schema, Draft202012Validator)
    kind.check_schema(schema)
    validator = kind(schema, registry=Registry())  # An empty registry fetches no `$ref`.
    if validator.is_valid(arguments):
        return arguments
    given = {key: value for key, value in arguments.items() if value is not None}  # Null means "not given".
    if faults := [(error.absolute_path, error.message[:500]) for error in validator.iter_errors(given)]:
        raise wrong_arguments(name, schema.get("properties", ()), faults)
    return given
