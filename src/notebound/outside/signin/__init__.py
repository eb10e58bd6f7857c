"""OAuth for sandboxed tools and MCP servers."""
