"""Asking many questions at once, and scoring the answers."""
