"""The model that answers, and the small models."""
