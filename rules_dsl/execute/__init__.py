"""Runs generated Python: calls, examples, charts, odds and explanations."""
