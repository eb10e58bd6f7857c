"""Threads, processes and the standard streams."""
