"""The local web app: `server.py` lists what the page may ask for, and `static/` is the page."""
