"""Reads CSV and TSV.

`records` splits the text into cells. A plain sheet, with one header and a name or a range for each
row, is read strictly: `table` finds its header, `columns` decides what each column holds, and
`declaration` writes and checks the result. What that prints is a promise to those who rely on it.
`book` hands any other sheet to the readings that a chapter gets.
"""
