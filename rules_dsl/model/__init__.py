"""The checked, typed ruleset that every back end reads. It knows nothing of Python or Markdown."""
