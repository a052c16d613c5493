"""Prints a plan as an engine, in Python or JavaScript."""
