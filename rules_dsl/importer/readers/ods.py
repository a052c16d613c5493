"""The cells of an OpenDocument workbook."""

import io
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import product

from odfdo import Document, Element

from rules_dsl.importer.readers import damage
from rules_dsl.importer.readers.saved_cells import Sheet, Shown, check_extent, shown_number
from rules_dsl.importer.request import DecimalMark
from rules_dsl.syntax.markup import set_apart

_NUMBER = re.compile(r"(\D*?)[-−(]?([^\d(]*)(\d(?:[\d.,'’\s]*\d)?)(\D*)")
_SPACES = {"text:s": " ", "text:tab": " ", "text:line-break": "\n"}


def sheets_of(data: bytes, mark: DecimalMark) -> Iterator[Sheet]:
    document = Document(io.BytesIO(data))
    reader = _Reader(document, mark)
    for table in document.body.get_elements("table:table"):
        yield reader.sheet(table)


def _count(element: Element, what: str) -> int:
    return max(element.get_attribute_integer(f"table:number-{what}") or 1, 1)


class _Reader:
    def __init__(self, document: Document, mark: DecimalMark) -> None:
        self.mark = mark
        self.fonts = {
            style.get_attribute_string("style:name"): font.attributes
            for style in document.content.get_elements("//style:style")
            for font in style.get_elements("style:text-properties")
        }

    def sheet(self, table: Element) -> Sheet:
        """Repeated blank rows and cells are only counted, since there may be a million."""
        sheet = Sheet(table.get_attribute_string("table:name") or "", {}, {})
        top = width = 0
        for row in table.get_elements("descendant::table:table-row"):
            left, rows = 0, _count(row, "rows-repeated")
            for cell in row.children:
                columns = _count(cell, "columns-repeated")
                if cell.tag == "table:table-cell" and (shown := self._shown(cell)).text:
                    width = max(width, left + columns)
                    check_extent(top + rows, width)
                    spanned = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                    for place in product(range(top, top + rows), range(left, left + columns)):
                        sheet.cells[place] = shown
                        sheet.merges.update({place: spanned} if spanned != (1, 1) else {})
                left += columns
            top += rows
        return sheet

    def _shown(self, cell: Element) -> Shown:
        given = cell.attributes
        font = self.fonts.get(given.get("table:style-name"), {})
        lines = (self._text(line, {}) for line in cell.children if line.tag == "text:p")
        shown = Shown("\n".join(lines))
        match given.get("office:value-type"):
            case "float" | "currency" | "percentage" as type if "/" not in shown.text:
                value = Decimal(given["office:value"]) * (100 if type == "percentage" else 1)
                shown = self._number(value, shown.text or "0%" * (type == "percentage"))
            case "date":
                shown = Shown(given["office:date-value"].replace("T", " "))
            case "time":
                shown = Shown(":".join(re.findall(r"\d+", given["office:time-value"])[:3]))
            case "boolean":
                shown = Shown(given["office:boolean-value"].upper())
            case None if "table:formula" in given and not cell.children:
                shown = Shown(damage.NEVER_CALCULATED)
        is_bold = font.get("fo:font-weight") == "bold"
        return shown._replace(text=_styled(shown.text, font), is_bold=is_bold)

    def _text(self, element: Element, font: Mapping[str, str]) -> str:
        text = _styled(element.text, font)
        for child in element.children:
            own = self.fonts.get(child.get_attribute_string("text:style-name"), font)
            text += _SPACES.get(child.tag) or self._text(child, own)
            text += _styled(child.tail or "", font)
        return text

    def _number(self, value: Decimal, text: str) -> Shown:
        """The number as displayed. The text has local separators, so only digits are compared."""
        if text == "00" and value == 0:  # on percentile dice
            return Shown(text)
        if found := _NUMBER.fullmatch(text):
            digits = re.sub(r"\D", "", found[3]).lstrip("0")
            around = f"{found[1]}{found[2]}{{}}{found[4]}"
            for places in range(13):
                shown = shown_number(value, places, "point", "").text
                if re.sub(r"\D", "", shown).lstrip("0") == digits:
                    return shown_number(value, places, self.mark, around)
            return shown_number(value, None, self.mark, around if "%" in text else "")
        has_words = re.search(r"[^\W\d]", re.sub(r"E[-+]\d+|^\s*[-–—]\D*$", "", text))
        return Shown(text) if has_words else shown_number(value, None, self.mark, "")


def _styled(text: str, font: Mapping[str, str]) -> str:
    height = font.get("style:text-position", "0")
    is_lowered = height.startswith(("sub", "-"))
    is_struck = font.get("style:text-line-through-style", "none") != "none"
    return set_apart(text, not is_lowered and height[0] != "0", is_lowered, is_struck)
