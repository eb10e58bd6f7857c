"""Checks each claim of a draft against a folder, and writes the result in forms that can be handed back."""
