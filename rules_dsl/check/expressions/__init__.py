"""Types expressions, and folds those that are constant. Start at `checker.py`."""
