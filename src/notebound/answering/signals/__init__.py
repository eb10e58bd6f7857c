"""What speaks for a passage or a sentence, and the weight of each."""
