"""Parts for a loop of the user's own, over plain dicts. It has no journal, and its answer is not checked."""
