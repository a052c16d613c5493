"""The formats in which the odds of a question are shown."""
