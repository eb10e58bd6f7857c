"""Drawing a session on a terminal, and reading what the user types."""
