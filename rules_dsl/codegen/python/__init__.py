"""Prints a plan as a Python module. Start at `module.py`."""
