"""The agent's tools, served over MCP."""
