"""Questions over the rows of a list: a total, a count, an average, the largest or the smallest."""
