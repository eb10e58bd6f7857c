"""A document, and its words, sentences and passages. Nothing here opens a file."""
