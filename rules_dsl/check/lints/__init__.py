"""Finds text that would build, but may not mean or look what its author thinks."""
