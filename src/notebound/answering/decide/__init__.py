"""The outcome. Nothing outside this package says that an answer is sure."""
