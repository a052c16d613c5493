"""Finds the states that a plan can reach, and the transitions between them. It knows no solver."""
