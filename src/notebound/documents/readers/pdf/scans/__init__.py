"""From the pixels of a page to its paragraphs and tables."""
