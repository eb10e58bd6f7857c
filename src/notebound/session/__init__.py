"""A session is a folder. Its journal is the truth, and the state is derived from it."""
