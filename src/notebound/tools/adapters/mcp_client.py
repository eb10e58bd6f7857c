"""The tools of a running MCP server."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import aclosing, asynccontextmanager

from jsonschema import SchemaError
from mcp import types
from referencing.exceptions import Unresolvable

from notebound.base.system.threads import in_thread
from notebound.session.values import Image
from notebound.tools.adapters.functions import portable_name
from notebound.tools.adapters.mcp_connection import Connection
from notebound.tools.adapters.mcp_entry import ServerEntry
from notebound.tools.arguments import terse, validator
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Arguments, Output, Tool, ToolFailure

_MOST_INSTRUCTIONS = 2000
_WORD = re.compile(r"\w+")


@asynccontextmanager
async def open_server(name: str, entry: ServerEntry, secrets: set[str]) -> AsyncIterator[list[Tool]]:
    async with aclosing(Connection(name, entry, secrets)) as connection:
        tools = await connection.start()
        names = _names(name, [listed.name for listed in tools])
        yield [_tool(connection, listed, names[listed.name]) for listed in tools]


def _names(server: str, tools: list[str]) -> dict[str, str]:
    """A name begins with its server's, since many servers have a `search` or a `read_file`.

    MCP allows dots and 128 characters. Names that are alike without those end in a digest of their own.
    """
    names = {tool: portable_name(f"{server}_{tool}") for tool in tools}
    uses = Counter(names.values())
    for tool, name in names.items():
        if uses[name] > 1 and name != f"{server}_{tool}":
            whole = re.sub(r"[^A-Za-z0-9_-]", "_", f"{server}_{tool}")
            short = whole if len(whole) <= 57 else f"{whole[:28]}_{whole[-28:]}"
            names[tool] = f"{short}_{hashlib.sha256(tool.encode()).hexdigest()[:6]}"
    return names


def _tool(connection: Connection, listed: types.Tool, name: str) -> Tool:
    schema = terse(listed.input_schema)

    def validate(arguments: Arguments) -> Arguments:
        try:
            return validator(name, listed.input_schema)(arguments)
        except (SchemaError, Unresolvable):  # A schema that cannot be applied here is left to its server.
            return arguments

    async def run(arguments: Arguments, run_context: RunContext) -> object:
        async def report(progress: float, total: float | None, message: str | None) -> None:
            run_context.log(message or (f"{progress:g} of {total:g}" if total else f"{progress:g}"))

        def hide_secrets() -> None:
            for secret in connection.secrets:
                run_context.resources.session.secrets.hide(secret)

        hide_secrets()
        try:
            result = await connection.call(listed.name, arguments, report)
        finally:
            hide_secrets()  # A token may have been renewed.
        pictures = await _pictures(result.content, run_context)
        text = "\n".join("[An image]" if at in pictures else _text(b) for at, b in enumerate(result.content))
        if result.is_error:
            raise ToolFailure(text or f"{name} failed, and did not say why.")
        data = result.structured_content
        if text and not _says_all(text, data):
            text = f"{text}\n{json.dumps(data, ensure_ascii=False)}"
        return Output(text, images=tuple(pictures.values())) if pictures else text or data

    async def permit(*_: object) -> None:
        if connection.signed_in:
            await connection.signed_in.require()

    advice = connection.instructions.strip()[:_MOST_INSTRUCTIONS]
    return Tool(
        name,
        listed.description or listed.title or listed.name,
        schema,
        run,
        validate,
        permit=permit,
        read_only=_read_only(listed.annotations),
        timeout=connection.entry.timeout_seconds,
        origin=f"the MCP server {connection.name}",
        aliases=(listed.name,),
        instructions=advice and f"The MCP server {connection.name} says of its own tools:\n{advice}",
    )


async def _pictures(blocks: Sequence[types.ContentBlock], run_context: RunContext) -> dict[int, Image]:
    """By their place among the blocks. They share three quarters of the result's allowance."""
    sent = {at: block.data for at, block in enumerate(blocks) if isinstance(block, types.ImageContent)}
    if not (sent and run_context.resources.traits.images):
        return {}
    from notebound.documents.readers.pictures import picture_of_image

    tokens = run_context.allowance * 3 // 4 // len(sent) - 20
    drawn = await in_thread(lambda: {at: picture_of_image(data, tokens) for at, data in sent.items()})
    return {at: Image(*picture) for at, picture in drawn.items() if not isinstance(picture, str)}


def _says_all(text: str, data: object) -> bool:
    """A server should repeat its structured content as text, and may give only a summary there."""
    words = set(_WORD.findall(text))
    return all(
        any(words.issuperset(_WORD.findall(form)) for form in (str(value), json.dumps(value)))
        for value in _values(data)
    )


def _values(data: object) -> Iterator[object]:
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _values(item)
    elif data is not None:
        yield data


def _read_only(hints: types.ToolAnnotations | None) -> bool | None:
    if hints and hints.read_only_hint is not None:
        return hints.read_only_hint
    return False if hints and hints.destructive_hint else None


def _text(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent():
            return block.text
        case types.EmbeddedResource(resource=types.TextResourceContents() as resource):
            return resource.text
        case types.EmbeddedResource():
            return f"[{block.resource.uri}: not text, so it is left out]"
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
        case _:
            return f"[{block.mime_type}: not text, so it is left out]"
