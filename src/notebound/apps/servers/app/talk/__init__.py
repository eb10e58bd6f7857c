"""Conversations: taking turns, what waits to be asked, their notes, and the list of them."""
