"""Declaring and calling tools, and the built-in ones: one file for each family."""
