"""Checking an answer against the notes, and presenting it."""
