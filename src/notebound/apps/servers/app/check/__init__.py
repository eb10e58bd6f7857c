"""Fact-checks: the stored ones, and the one that is under way."""
