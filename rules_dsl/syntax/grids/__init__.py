"""Tables as books set them. The checker names their habits, and the importer undoes them.

`grid` has the cells, `spellings`, `keys` and `dice` tell what a cell holds, and `shapes` how a
table is laid out.
"""
