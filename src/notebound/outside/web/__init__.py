"""The web: fetching pages, rendering them, and asking search services. Every connection passes the gate."""
