"""From what the user typed, and typed before, to a `Query`."""
