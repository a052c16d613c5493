"""What a caller asks of the importer, and what it gets back."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from rules_dsl.basics.diagnostics import Diagnostic

Kind = Literal["bands", "ladder", "choice", "table", "random", "record", "handout"]
Format = Literal["csv", "xlsx", "ods", "markdown", "homebrewery", "html", "text", "foundry"]
DecimalMark = Literal["point", "comma"]


class Options(NamedTuple):
    """What the designer has decided. Each of `measures` is a `measure` line without that word."""

    name: str | None = None
    kind: Kind | None = None
    members: str | None = None
    decimal: DecimalMark | None = None
    measures: tuple[str, ...] = ()
    format: Format | None = None


class Declared(NamedTuple):
    """What a rule file has already: its names, and the units of each of its measures."""

    names: Collection[str] = ()
    units: Sequence[Sequence[str]] = ()


class Note(NamedTuple):
    """A remark on how the input was read, with the line or the cell that it is about."""

    text: str
    place: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


class Imported(NamedTuple):
    """Formatted rule text, which builds unless there are mistakes. These point into the input."""

    text: str
    notes: list[Note]
    mistakes: list[Diagnostic]
    is_ruleset: bool
    headers: list[str]
