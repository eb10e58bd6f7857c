"""Picks the quote and the value out of a candidate: a span, a cell, a sum, or a document's own fact."""
