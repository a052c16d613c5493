"""One table, saved in each format that `rules import` reads. The tests use these too."""

import csv
import io
import json
import re
from collections.abc import Callable
from html import escape
from typing import NamedTuple

from odfdo import Document, Element
from openpyxl import Workbook

Place = tuple[int, int]


class Table(NamedTuple):
    """A cell that spans is repeated in `rows`. `spans` has its height and its width."""

    rows: list[list[str]]
    spans: dict[Place, Place]

    def covered(self) -> dict[Place, Place]:
        """Each place that lies under another cell, and how far down and right of that it is."""
        return {
            (top + down, left + across): (down, across)
            for (top, left), (height, width) in self.spans.items()
            for down in range(height)
            for across in range(width)
            if down or across
        }


def as_csv(table: Table, delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(table.rows)
    return text.getvalue()


def as_markdown(table: Table) -> str:
    return _pipes([[f" {_escaped(cell)} " for cell in row] for row in table.rows])


def as_homebrewery(table: Table) -> str:
    rows = [[f" {_escaped(cell)} " for cell in row] for row in table.rows]
    for (row, column), (_, across) in table.covered().items():
        rows[row][column] = "" if across else " ^"
    return f"{{{{wide\n{_pipes(rows)}}}}}\n"


def _escaped(text: str) -> str:
    return re.sub(r"([\\|*_`\[\]<&~{}^])", r"\\\1", text).replace("\n", "<br>")


def _pipes(rows: list[list[str]]) -> str:
    header, *body = (f"|{'|'.join(row)}|\n" for row in rows)
    return "".join([header, f"|{'---|' * len(rows[0])}\n", *body])


def as_html(table: Table) -> str:
    covered, lines = table.covered(), []
    for top, row in enumerate(table.rows):
        tag = "td" if top else "th"
        lines.append("\n<tr>")
        for left, text in enumerate(row):
            height, width = table.spans.get((top, left), (1, 1))
            spanning = f" rowspan={height} colspan={width}" if height * width > 1 else ""
            if (top, left) not in covered:
                lines.append(f"<{tag}{spanning}>{_html(text)}</{tag}>")
    return f"<table>{''.join(lines)}</table>"


def _html(text: str) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in text.split("\n"))


def as_xlsx(table: Table) -> bytes:
    book, data = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row in table.rows:
        sheet.append([int(text) if text.isdecimal() else text for text in row])
    for (top, left), (height, width) in table.spans.items():
        sheet.merge_cells(None, top + 1, left + 1, top + height, left + width)
    book.save(data)
    return data.getvalue()


def as_ods(table: Table) -> bytes:
    covered, rows = table.covered(), []
    for top, row in enumerate(table.rows):
        cells = (
            "<table:covered-table-cell/>"
            if (top, left) in covered
            else _ods_cell(text, *table.spans.get((top, left), (1, 1)))
            for left, text in enumerate(row)
        )
        rows.append(f"<table:table-row>{''.join(cells)}</table:table-row>")
    return ods_of(f'<table:table table:name="Sheet1">{"".join(rows)}</table:table>')


def ods_of(xml: str) -> bytes:
    document, data = Document("spreadsheet"), io.BytesIO()
    document.body.clear()
    document.body.append(Element.from_tag(xml))
    document.save(data)
    return data.getvalue()


def _ods_cell(text: str, height: int, width: int) -> str:
    value = f'"float" office:value="{text}"' if text.isdecimal() else '"string"'
    spanning = f'table:number-rows-spanned="{height}" table:number-columns-spanned="{width}"'
    lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in text.split("\n"))
    return f"<table:table-cell office:value-type={value} {spanning}>{lines}</table:table-cell>"


def as_pdf_text(table: Table) -> str:
    return "".join(f"{' '.join(row)}\n" for row in table.rows)


def as_list(table: Table) -> str:
    header, *body = table.rows
    items = (f"{key}. {_escaped(text)}\n" for key, text in body)
    return f"{' '.join(header)}\n\n{''.join(items)}"


def as_foundry(table: Table) -> str:
    (dice, _), *body = table.rows
    results = [
        {"range": [int(key.split("–")[end]) for end in (0, -1)], "description": _html(text)}
        for key, text in body
    ]
    return json.dumps({"name": "", "formula": dice, "results": results}, indent=1)


class Format(NamedTuple):
    ending: str
    save: Callable[[Table], str | bytes]

    def saved(self, table: Table) -> bytes:
        data = self.save(table)
        return data if isinstance(data, bytes) else data.encode()


GRIDS = {
    "CSV": Format(".csv", as_csv),
    "Markdown": Format(".md", as_markdown),
    "Homebrewery": Format(".md", as_homebrewery),
    "HTML": Format(".html", as_html),
    "xlsx": Format(".xlsx", as_xlsx),
    "ods": Format(".ods", as_ods),
}
# These hold only a die and one column of results.
LISTS = {
    "a PDF's text": Format(".txt", as_pdf_text),
    "a numbered list": Format(".md", as_list),
    "Foundry's JSON": Format(".json", as_foundry),
}
