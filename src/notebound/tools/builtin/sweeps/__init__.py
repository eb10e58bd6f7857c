"""Tools that go through everything, where a search shows the best: every passage, or every row."""
