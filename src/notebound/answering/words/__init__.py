"""Ranking by words alone: fetching passages, following trails between them, and choosing sentences."""
