"""Finds the words that answer a question, and decides how sure that is. `pipeline.py` shows the whole."""
