"""A record on a sheet: a table of its presets, or stat cards for few presets of many columns."""

from collections.abc import Iterator

from rules_dsl.model.ruleset import RecordTable, Ruleset
from rules_dsl.prose import Term, listed
from rules_dsl.publish.sheet.document import Block, Paragraph, SheetTable, sentence
from rules_dsl.publish.sheet.tables import printed_table, turned, upright_table

_FEW_PRESETS, _MANY_COLUMNS = 4, 7
_CARD_WIDTH = 40  # in characters: what fits beside the headers, on a phone or in a column


def record_blocks(record: RecordTable, ruleset: Ruleset) -> tuple[Block, ...]:
    printed = record.printed
    if not printed.rows:
        headers = listed([[Term(column.header)] for column in record.columns])
        return (Paragraph(sentence(["Each has ", *headers, "."])),) if headers else ()
    is_cards = len(printed.rows) <= _FEW_PRESETS and len(record.columns) >= _MANY_COLUMNS
    if is_cards and not printed.is_sideways:
        return tuple(map(turned, _side_by_side(upright_table(printed, ruleset))))
    return (printed_table(printed, ruleset),)


def _side_by_side(table: SheetTable) -> Iterator[SheetTable]:
    """The presets, in groups that are narrow enough to share their headers."""
    start, width = 0, 0
    for number, row in enumerate(table.rows):
        widest = max(len(cell.text) for cell in row) + 2
        if width and width + widest > _CARD_WIDTH:
            yield table._replace(rows=table.rows[start:number])
            start, width = number, 0
        width += widest
    yield table._replace(rows=table.rows[start:])
