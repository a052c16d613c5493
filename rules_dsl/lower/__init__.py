"""From model to plan: what a machine does, in no target's language. Start at `ruleset.py`."""
