"""Loads a generated engine, and evaluates expressions with its code."""
