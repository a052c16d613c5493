"""Solvers for a `Chain`. They know no rule, and never change the chain."""
