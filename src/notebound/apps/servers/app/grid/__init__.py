"""Review grids: the stored ones, and the one that is being filled in."""
