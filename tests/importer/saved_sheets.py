"""Sheets as a spreadsheet saves them, and what `rules import` makes of them."""

import csv
import io

from support import checked, rules

from rules_dsl.model.ruleset import NamedSet

WIND = """\
Wind,Number,Shift,Looks like
Calm,1-5,-1,Smoke rises
Breezy,6-10,0,Café flags stir
Gusty,11-15,1,"Hats fly, ropes hum"
Storm,16+,2,Stay home
"""
WIND_RULES = """\
bands wind
  | Wind   | Number | Shift | Looks like          |
  |--------|--------|-------|---------------------|
  | Calm   | 1-5    | -1    | Smoke rises         |
  | Breezy | 6-10   | 0     | Café flags stir     |
  | Gusty  | 11-15  | 1     | Hats fly, ropes hum |
  | Storm  | 16+    | 2     | Stay home           |
"""


def importer_in(folder):
    def run(content, *options, file="sheet.csv"):
        (folder / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        return rules("import", file, *options, cwd=folder)

    return run


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def wind(**dialect):
    return saved(csv.reader(WIND.splitlines()), **dialect)


def column_of(*cells, **dialect):
    """A sheet with these cells in B2, B3 and so on."""
    rows = [(f"Item {number}", cell) for number, cell in enumerate(cells, 1)]
    return saved([("Item", "Size"), *rows], **dialect)


def table_of(result):
    assert result.exit_code == 0, result.stderr
    return next(d for d in checked(result.stdout).declarations if isinstance(d, NamedSet))


def sizes(result):
    return list(table_of(result).cells["size"])


def refusal(result):
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr
