"""Folders that are histories: when a question asks about, which word is the latest, and every case."""
