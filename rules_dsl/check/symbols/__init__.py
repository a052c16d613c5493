"""The names that a ruleset declares, and what is in scope where."""
