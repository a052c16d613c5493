"""Turns a checked ruleset into text: an engine, sheets and JSON."""
