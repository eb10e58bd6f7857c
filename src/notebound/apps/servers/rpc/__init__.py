"""A conversation over lines of JSON."""
