"""Turns a table that a spreadsheet saved as CSV or TSV into a declaration.

`records` splits the text into cells, `table` finds the header and the rows among them, `columns`
decides what each column holds (with `spellings`), and `declaration` writes and checks the result.
Whatever has two readings is a fault at its cell, and whatever is reinterpreted gets a remark.
"""
