"""What a model sees: built anew at every step, and never over the token limit."""
