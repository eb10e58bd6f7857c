"""The notebook's tools for an MCP client. It may read and add, and never change or remove."""

from typing import Any

import msgspec
from mcp import types

from notebound.apps.conversation.catalog import listed_session
from notebound.apps.notebook.api import Notebook
from notebound.base.config.options import NO_NOTEBOOK, Options
from notebound.base.prompts import prompt
from notebound.errors import UsageError
from notebound.notes.notebook.entries import ASSISTANTS, escaped, shown
from notebound.notes.notebook.standing import Documents

_PAGE = 20_000


class _Read(msgspec.Struct, forbid_unknown_fields=True):
    offset: int = 0


class _Keep(msgspec.Struct, forbid_unknown_fields=True):
    session: str = ""
    source: str = ""
    quote: str = ""
    text: str = ""


class NotebookTools:
    def __init__(self, options: Options) -> None:
        self._options = options
        tools = [_tool("read_notebook", _Read, read_only=True), _tool("keep", _Keep, read_only=False)]
        self.offered = [] if options.notebook == NO_NOTEBOOK else tools

    def call(self, name: str, arguments: dict[str, Any]) -> str:
        notebook = Notebook(self._options.documents, self._options.notebook)
        try:
            if name == "keep":
                return self._keep(notebook, msgspec.convert(arguments, _Keep))
            return self._read(notebook, max(msgspec.convert(arguments, _Read).offset, 0))
        except msgspec.ValidationError as error:
            raise UsageError(f"Wrong arguments for {name}: {error}.") from error

    def _read(self, notebook: Notebook, offset: int) -> str:
        """Without what quotes a document that this server leaves out, or that is gone."""
        present = Documents(self._options).digests
        outdated = {one.entry.id for one in notebook.outdated()}
        text = "\n\n".join(
            shown(entry.markdown) + "\n(It may be out of date.)" * (entry.id in outdated)
            for entry in notebook.entries()
            if all(one.source in present or entry.basis.sources.get(one.source) == "" for one in entry.quotes)
        )
        more = f"\n[More: offset={offset + _PAGE}]" if len(text) > offset + _PAGE else ""
        return text[offset : offset + _PAGE] + more or "There is nothing more in the notebook."

    def _keep(self, notebook: Notebook, given: _Keep) -> str:
        if sum(map(bool, [given.session, given.source or given.quote, given.text.strip()])) != 1:
            raise UsageError("Give one of these: session, or source with quote, or text.")
        if given.session:
            notebook.keep(listed_session(given.session))
        elif given.text.strip():
            notebook.add(f"{ASSISTANTS} {escaped(given.text)}")
        elif given.source not in Documents(self._options).digests:
            raise UsageError(f"There is no document {given.source!r}. list_files names them.")
        else:
            notebook.keep_passage(given.source, given.quote)
        return "Kept in the notebook."


def _tool(name: str, shape: type[msgspec.Struct], *, read_only: bool) -> types.Tool:
    properties = {field.name: msgspec.json.schema(field.type) for field in msgspec.structs.fields(shape)}
    return types.Tool(
        name=name,
        description=prompt(f"mcp_{name}"),
        input_schema={"type": "object", "properties": properties},
        annotations=types.ToolAnnotations(
            read_only_hint=read_only, destructive_hint=False, open_world_hint=False
        ),
    )
