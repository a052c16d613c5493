"""A small reader for each format. Each gives grids of cells, with their places and spans."""
