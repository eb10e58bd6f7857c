"""Serving the documents, the notes and whole research runs to other assistants, over MCP."""
