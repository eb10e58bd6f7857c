"""Running code that is not trusted: a model's Python, and tools written by others."""
