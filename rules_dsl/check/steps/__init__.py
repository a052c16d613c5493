"""Checks the steps of rules, and the lines of examples and charts."""
