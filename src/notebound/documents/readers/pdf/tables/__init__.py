"""A PDF marks no tables. They are found by where the words stand or, failing that, by the words."""
