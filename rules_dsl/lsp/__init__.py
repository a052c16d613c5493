"""The editor server. `server.py` speaks the protocol; each feature is a function of a `Place`."""
