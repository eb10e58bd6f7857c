"""Scoring a batch's answers against a question set."""
