"""Exact odds, in four steps: `plan`, `explore`, `chain` and `solve`. Start at `program.py`."""
