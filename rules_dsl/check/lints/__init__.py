"""Finds text that is well typed, but ambiguous or misleading."""
