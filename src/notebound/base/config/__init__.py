"""A session's options, the user's settings, and where both are kept."""
