"""A document beside the answer: its leaves as text, a PDF's drawn pages, and the mark on a quote."""
