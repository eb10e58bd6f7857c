"""The front ends: the command, the servers, batches and grids, and reports."""
