"""What a caller asks of the importer, and what it gets back."""

from typing import Literal, NamedTuple

from rules_dsl.basics.diagnostics import Diagnostic
from rules_dsl.importer.spellings import DecimalMark

Kind = Literal["bands", "ladder", "choice", "table", "random", "record", "handout"]


class Options(NamedTuple):
    """What the designer has decided. Each of `measures` is a `measure` line without that word."""

    name: str | None = None
    kind: Kind | None = None
    members: str | None = None
    decimal: DecimalMark | None = None
    measures: tuple[str, ...] = ()


class Note(NamedTuple):
    """A reading that could surprise. It has no line if its text names a spreadsheet's cell."""

    text: str
    line: int | None = None

    def __str__(self) -> str:
        return f"line {self.line}: {self.text}" if self.line else self.text


class Imported(NamedTuple):
    """Formatted rule text, which builds unless there are mistakes. These point into the input."""

    text: str
    notes: list[Note]
    mistakes: list[Diagnostic]
