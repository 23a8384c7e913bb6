"""The HTTP service. `app.py` puts it together, and `server.py` runs it."""
