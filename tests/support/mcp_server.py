"""A small MCP server. With a port as its argument it speaks HTTP, and otherwise stdio."""

import asyncio
import os
import sys

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("depot")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
async def search(part: str, context: Context, most: int = 1) -> str:
    """Look up a part."""
    await context.report_progress(1, 2, "halfway")
    await asyncio.sleep(0.05)
    return f"Bin {most} holds the {part}."


@server.tool(annotations=ToolAnnotations(read_only_hint=False))
def order() -> str:
    """Order a part."""
    return "Ordered."


@server.tool()
def refuse() -> str:
    """Always fails."""
    raise ToolError("The depot is closed.")


@server.tool()
def whoami(context: Context) -> str:
    """What the server was given."""
    given = {name: os.environ.get(name) for name in ("DEPOT_KEY", "OTHER_API_KEY")}
    return f"{os.getpid()} {given} {(context.headers or {}).get('authorization')}"


@server.tool()
async def stall() -> str:
    """Never answers."""
    await asyncio.sleep(600)
    return ""


@server.tool()
def die() -> str:
    """Ends the process in mid-call."""
    print("out of shelves", file=sys.stderr, flush=True)
    os._exit(3)


if __name__ == "__main__":
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1])) if sys.argv[1:] else server.run()
