"""The person's notebook, which outlives every session, and what earlier sessions cited."""
