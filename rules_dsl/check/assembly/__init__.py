"""Puts one ruleset together from its parts, its base and its house rules."""
