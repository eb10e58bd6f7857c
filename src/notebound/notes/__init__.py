"""Notes, their sources, and the review of an answer that cites them."""
