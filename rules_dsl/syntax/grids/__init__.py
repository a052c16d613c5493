"""Tables in the layouts of books, which the checker reports and the importer converts.

`grid` has the cells, `spellings`, `keys` and `dice` tell what a cell holds, and `shapes` how a
table is laid out.
"""
