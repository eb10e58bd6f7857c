"""Small encoder models on the user's own CPU: fetching them, preparing them and running them."""
