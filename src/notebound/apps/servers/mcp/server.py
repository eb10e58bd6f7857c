"""The MCP server, on standard input and output."""

import asyncio
import threading
from pathlib import Path
from typing import Any

import msgspec
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from notebound.apps.conversation.opening import unattended_agent
from notebound.apps.servers.mcp.notebook import NotebookTools
from notebound.apps.servers.mcp.relay import Relay
from notebound.base.config.options import Options
from notebound.base.prompts import prompt
from notebound.base.system.threads import in_thread
from notebound.base.version import __version__
from notebound.errors import NoteboundError, UsageError
from notebound.session.events import ModelReply, ToolOk
from notebound.session.store import session_name
from notebound.session.values import Answer, Call
from notebound.tools import core

_RELAYED = (core.search, core.read_file, core.list_files, core.add_note, core.recall)
_RESEARCH_PARAMETERS = {
    "type": "object",
    "properties": {"question": {"type": "string"}},
    "required": ["question"],
}
_FACT_CHECK_PARAMETERS = {
    "type": "object",
    "properties": {"draft": {"type": "string"}},
    "required": ["draft"],
}


class McpService:
    """The model and the further tools in `options` are for `research` alone."""

    def __init__(self, options: Options, output: str | Path | None) -> None:
        self._options = options
        unattended_agent(options)  # Refuses a wrong folder, model or tool now, where the user sees it.
        documents = Options(
            include=options.include,
            exclude=options.exclude,
            collections=options.collections,
            ocr=options.ocr,
            meaning=options.meaning,
            notebook=options.notebook,
        )
        self._notebook = NotebookTools(options)
        self._relay = Relay(documents.on(options.documents), output)

    async def serve(self) -> None:
        names = '" and "'.join(Path(path).name for path in self._options.documents)
        server: Server[Any] = Server(
            "notebound",
            version=__version__,
            instructions=prompt("mcp_server").format(name=names),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        try:
            async with stdio_server() as (reading, writing):
                await server.run(reading, writing, server.create_initialization_options())
        finally:
            await self._relay.end()

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.parameters,
                annotations=types.ToolAnnotations(
                    read_only_hint=bool(tool.read_only), destructive_hint=False, open_world_hint=False
                ),
            )
            for tool in _RELAYED
        ]
        research = types.Tool(
            name="research", description=prompt("mcp_research"), input_schema=_RESEARCH_PARAMETERS
        )
        fact_check = types.Tool(
            name="fact_check",
            description=prompt("mcp_fact_check"),
            input_schema=_FACT_CHECK_PARAMETERS,
            annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
        )
        return types.ListToolsResult(tools=[*tools, research, fact_check, *self._notebook.offered])

    async def _call_tool(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        names, arguments = [tool.name for tool in _RELAYED], params.arguments or {}
        try:
            if params.name == "research":
                return _answered(await self._research(context, arguments))
            if any(params.name == tool.name for tool in self._notebook.offered):
                said = await in_thread(lambda: self._notebook.call(params.name, arguments))
                return _text(said, failed=False)
            if params.name == "fact_check":
                return await self._fact_check(context, arguments)
            if params.name not in names:
                raise UsageError(
                    f"There is no tool {params.name!r}. Use {', '.join(names)}, research or fact_check."
                )
            result = await self._relay.call(Call(params.name, arguments))
        except NoteboundError as error:
            return _text(str(error), failed=True)
        return _text(result.text, failed=not isinstance(result, ToolOk))

    async def _research(self, context: ServerRequestContext[Any], arguments: dict[str, Any]) -> Answer:
        if arguments.keys() != {"question"} or not isinstance(arguments["question"], str):
            raise UsageError("research takes one argument, question, which is text.")
        agent = unattended_agent(self._options)
        async for record in agent.events(arguments["question"]):
            if isinstance(last := record.data, ModelReply):
                doing = ", ".join(call.name for call in last.calls)
                await context.session.report_progress(last.step, message=doing)
        assert isinstance(last, Answer)
        return last

    async def _fact_check(
        self, context: ServerRequestContext[Any], arguments: dict[str, Any]
    ) -> types.CallToolResult:
        from notebound.apps.factcheck.run import check_text
        from notebound.apps.factcheck.text import summary

        if arguments.keys() != {"draft"} or not isinstance(arguments["draft"], str):
            raise UsageError("fact_check takes one argument, draft, which is text.")
        loop, is_over = asyncio.get_running_loop(), threading.Event()

        def progress(doing: str, done: int, total: int) -> None:
            if is_over.is_set():
                raise NoteboundError("The check was cancelled.")
            if doing == "Checking":
                asyncio.run_coroutine_threadsafe(context.session.report_progress(done, total), loop).result()

        try:
            checked = await in_thread(lambda: check_text(arguments["draft"], self._options, progress))
        finally:
            is_over.set()
        result = _text("\n".join(line for line, _ in summary(checked, everything=True)), failed=False)
        result.structured_content = checked.as_json()
        return result


def _answered(answer: Answer) -> types.CallToolResult:
    session = f"\nSession: {session_name(Path(answer.session))}" if answer.session else ""
    doubt = ", not sure" if answer.status == "answered" and not answer.sure else ""
    result = _text(
        f"{answer.text}\n\nStatus: {answer.status}{doubt}{session}", failed=answer.status == "error"
    )
    result.structured_content = msgspec.json.decode(msgspec.json.encode(answer))
    return result


def _text(text: str, *, failed: bool) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)
