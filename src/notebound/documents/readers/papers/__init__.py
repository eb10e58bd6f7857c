"""References: the one that a paper gives itself, and those that a bibliography lists."""
