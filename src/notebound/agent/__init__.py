"""The loop, one launch of it, and the Python interface."""
