"""The verdict on a statement: the checks of an answer, tried on each passage that was found for it."""
