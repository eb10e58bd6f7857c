"""From files to text: reading, listing and indexing them, their tables, and their versions."""
