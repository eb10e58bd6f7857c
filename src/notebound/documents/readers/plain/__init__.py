"""Formats that are text already."""
