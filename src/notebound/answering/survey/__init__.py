"""The sentences that stand for a whole document, where no question is asked of it."""
