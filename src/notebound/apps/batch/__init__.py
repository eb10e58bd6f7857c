"""Many questions, in one process or on a cluster."""
