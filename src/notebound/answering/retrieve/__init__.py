"""The ways to find candidates: by words, by meaning, and by following a name to another document."""
