"""A declaration as the cheat sheet has it, without its hidden columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from rules_dsl.model import ruleset as model

_Item = TypeVar("_Item")
_Tabular = TypeVar("_Tabular", bound=model.NamedSet | model.RecordTable | model.Table)


def without_hidden_columns(item: model.Declaration) -> model.Declaration:
    """The item itself, if it has none. Only its `columns` and what is printed are cut."""
    if isinstance(item, model.RandomTable):
        return item if (rows := _cut(item.rows)) is item.rows else replace(item, rows=rows)
    return (
        _cut(item) if isinstance(item, model.NamedSet | model.RecordTable | model.Table) else item
    )


def _cut(item: _Tabular) -> _Tabular:
    if not any(column.hidden for column in item.columns):
        return item
    printed = item.printed
    places = [place for place in range(len(printed.headers)) if place not in printed.keys]
    hidden = {place for place, column in zip(places, item.columns, strict=True) if column.hidden}
    shown = [place for place in range(len(printed.headers)) if place not in hidden]

    def kept(row: Sequence[_Item]) -> tuple[_Item, ...]:
        return tuple(row[place] for place in shown)

    printed = replace(
        printed,
        headers=kept(printed.headers),
        types=kept(printed.types),
        keys=tuple(map(shown.index, printed.keys)),
        rows=tuple(map(kept, printed.rows)),
    )
    return replace(item, columns=tuple(c for c in item.columns if not c.hidden), printed=printed)
