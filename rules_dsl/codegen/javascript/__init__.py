"""Prints a plan as JavaScript: `module.py` the engine, and `declarations.py` its types."""
