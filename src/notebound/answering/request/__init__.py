"""What the user means: the question itself, the documents that it names, and what it carries on from."""
