"""From tree to model: house rules, names, types and table coverage. Start at `ruleset.py`."""
