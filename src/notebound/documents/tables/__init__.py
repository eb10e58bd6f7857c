"""The figures in a table's columns."""
