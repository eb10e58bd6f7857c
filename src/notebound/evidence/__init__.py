"""Locating a quote, and checking claims against their quotes. None of it needs a session."""
