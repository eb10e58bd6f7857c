"""The scholarly literature: finding works, following their citations, and getting their text."""
