"""The notes and errors that an import reports."""

from rules_dsl.basics import limits
from rules_dsl.basics.advice import by_command
from rules_dsl.basics.diagnostics import Diagnostic, DiagnosticCode, Problems, RulesError
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer.request import Note
from rules_dsl.syntax.grids.grid import GridCell


class Findings:
    """Notes on how something was read, and the mistakes that the tables themselves have."""

    def __init__(self) -> None:
        self.notes: dict[Note, Span] = {}
        self.mistakes = Problems()
        self.notes_by_cell: dict[Span, list[str]] = {}
        self.explained: set[Span] = set()  # cells merged into others, as a note says

    def note(self, cell: GridCell, text: str, place: str | None = None) -> None:
        if place is None:
            place = f"cell {cell.address}" if cell.address else f"line {cell.span.line}"
        self.notes.setdefault(Note(text, place), cell.span)
        self.notes_by_cell.setdefault(cell.span, []).append(text)


def brief(text: str) -> str:
    """A cell's text as a note quotes it."""
    return f"`{text}`" if len(text) <= 40 else f"`{text[:37].rstrip()}…`"


def how_to(option: str, value: str) -> str:
    """How to give an option: to the command, or in the playground's preview."""
    control = {"as": "Becomes", "decimal": "Decimal mark"}.get(option)
    shown = f'"{value}"' if " " in value else value
    in_playground = f"set “{control or option.capitalize()}” to `{value}`"
    return by_command(f"add `--{option} {shown}`", in_playground)


def refusal(at: str | Span, message: str, hint: str, code: DiagnosticCode = "file") -> RulesError:
    """The error that stops an import, at a place or for the whole file with this path."""
    span = Span(Source(at, ""), 0, 0) if isinstance(at, str) else at
    return RulesError([Diagnostic(code, span, message, hint)])


def check_size(cells: int, most: int, at: Span, rows: int = 0) -> None:
    """Raises RulesError if the input has more than `most` cells, or a table too many rows."""
    if cells > most:
        message = f"by this line, the tables have more than {most:,} cells"
        raise refusal(at, message, "Import them in several parts.", "limit")
    if rows > limits.TABLE_ROWS:
        message = f"this table has more than {limits.TABLE_ROWS:,} rows"
        raise refusal(at, message, "Split it into several tables.", "limit")
