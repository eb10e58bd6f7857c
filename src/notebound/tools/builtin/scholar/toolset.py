"""The four tools, on one `Literature` for each launch."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from notebound.base.prompts import prompt
from notebound.gate.network import NetworkGate
from notebound.outside.web.client import Client, Limits
from notebound.tools.adapters.functions import function_tool
from notebound.tools.builtin.scholar.catalogue import Catalogue
from notebound.tools.builtin.scholar.finding import Finder
from notebound.tools.builtin.scholar.passages import scholar_passages
from notebound.tools.builtin.scholar.reading import Reader
from notebound.tools.builtin.web_origins import permit_query
from notebound.tools.tool import Tool


@dataclass(frozen=True)
class ScholarTools:
    gate: NetworkGate

    @asynccontextmanager
    async def open_tools(self) -> AsyncIterator[list[Tool]]:
        catalogue = Catalogue(Client(self.gate, Limits()))
        finder = Finder(catalogue)
        # Each request has its own time limit. A paper is quoted from its snapshot, and never from a list.
        tool = partial(
            function_tool, read_only=True, timeout=None, quotable=False, instructions=prompt("scholar")
        )
        yield [
            tool(finder.scholar_search, permit=permit_query),
            tool(finder.scholar_citations),
            tool(Reader(catalogue).scholar_read),
            tool(scholar_passages),
        ]
