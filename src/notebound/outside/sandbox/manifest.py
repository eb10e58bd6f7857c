"""pocket.json, in Hyperpocket's format. Fields that mean nothing here are passed over."""

import json
import re
import shlex
from pathlib import Path
from typing import Any

import msgspec
from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for
from msgspec import Struct, field

from notebound.errors import UsageError

NAME = "pocket.json"
IMAGES = {"python": "python:3.11-slim", "node": "node"}

_TOKEN_NAMES = {
    "APITOKEN": "API_TOKEN",
    "BASICAUTH": "BASIC_AUTH",
    "REDDIT": "REDDIT_BOT_TOKEN",
    "SLACK": "SLACK_BOT_TOKEN",
    "VALYU": "VALYU_API_KEY",
    "X": "X_AUTH_TOKEN",
}
"""The providers for which Hyperpocket departs from PROVIDER_TOKEN."""
_VARIABLE = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_IMAGE = re.compile(r"(\w[\w.-]*(:\d+)?/)?\w[\w./-]*(:\w[\w.-]*)?(@sha256:[0-9a-f]{64})?", re.ASCII)


class Declaration(Struct, frozen=True, rename="camel"):
    name: str
    description: str = ""
    input_schema: dict[str, Any] = {}


class Entrypoint(Struct, frozen=True):
    run: str
    build: str | None = None


class Auth(Struct, frozen=True):
    auth_provider: str
    auth_handler: str | None = None
    scopes: tuple[str, ...] = ()

    @property
    def variable(self) -> str:
        """Where the tool looks for its token."""
        if self.auth_handler == "linkedin-basicauth":
            return "LINKEDIN_BASIC_AUTH"
        provider = self.auth_provider.upper().replace("-", "_")
        return _TOKEN_NAMES.get(provider, f"{provider}_TOKEN")


class Manifest(Struct, frozen=True, rename="camel"):
    tool: Declaration
    entrypoint: Entrypoint
    stated_language: str | None = field(default=None, name="language")
    base_image: str | None = None
    auth: Auth | None = None
    variables: dict[str, str | int | float] = {}

    @property
    def language(self) -> str:
        return (self.stated_language or "").lower()

    @property
    def image(self) -> str:
        return self.base_image or IMAGES.get(self.language, "")

    @property
    def wasi_command(self) -> list[str]:
        """The module and its arguments, if what the tool runs is WebAssembly."""
        try:
            words = shlex.split(self.entrypoint.run)
        except ValueError:
            return []
        return words if words and words[0].endswith((".wasm", ".wat")) else []


def read_manifest(folder: Path, source: str) -> Manifest:
    path = folder / NAME
    if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
        raise UsageError(f"There is no {NAME} in {source}. Give the folder that holds the tool's {NAME}.")
    try:
        manifest = msgspec.convert(json.loads(path.read_bytes()), Manifest)
        _check(manifest)
    except (OSError, ValueError, RecursionError, msgspec.ValidationError) as error:
        fault = f"it is not JSON: {error}" if isinstance(error, json.JSONDecodeError) else str(error)
        raise UsageError(f"The {NAME} in {source} is wrong: {fault.replace('`$.', '`')}.") from error
    return manifest


def _check(manifest: Manifest) -> None:
    entrypoint, auth = manifest.entrypoint, manifest.auth
    needs_image = entrypoint.build or not manifest.wasi_command
    rules = [
        (
            re.fullmatch(r"[\w-]{1,64}", manifest.tool.name, re.ASCII),
            "`tool.name` must be 1 to 64 letters, digits, - or _",
        ),
        (
            manifest.tool.input_schema.get("type", "object") == "object",
            '`tool.inputSchema.type` must be "object"',
        ),
        (
            isinstance(manifest.tool.input_schema.get("$schema", ""), str),
            "`tool.inputSchema.$schema` must be text",
        ),
        (entrypoint.run.strip() and "\0" not in entrypoint.run, "`entrypoint.run` must be a command"),
        ("\0" not in (entrypoint.build or ""), "`entrypoint.build` must be a command"),
        (
            manifest.image or not needs_image,
            '`language` must be "python" or "node", or else give `baseImage`',
        ),
        (not manifest.base_image or _IMAGE.fullmatch(manifest.base_image), "`baseImage` must name an image"),
        (
            not auth or _VARIABLE.fullmatch(auth.variable),
            '`auth.auth_provider` must be a name, like "github"',
        ),
        (
            all(map(_VARIABLE.fullmatch, manifest.variables)),
            "each key of `variables` must be a variable's name",
        ),
    ]
    for kept, rule in rules:
        if not kept:
            raise ValueError(rule)
    schema = manifest.tool.input_schema
    try:
        validator_for(schema, Draft202012Validator).check_schema(schema)
    except SchemaError as error:
        where = ".".join(["tool.inputSchema", *map(str, error.absolute_path)])
        raise ValueError(f"{error.message} - at `{where}`") from error
