"""Finding the answer by what a question means, with the small models."""
