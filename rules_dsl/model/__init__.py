"""The checked, typed ruleset that later stages read. It knows nothing of Python or Markdown."""
