"""Answers questions about a ruleset: odds, examples, charts, sweeps, samples and explanations."""
