"""`it` in a cell's formula, which reads the other cells of its row."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice

from rules_dsl.basics import limits
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.mentions import Mention
from rules_dsl.check.symbols.scope import OwnRow
from rules_dsl.check.symbols.unknown_names import require_known
from rules_dsl.model.expressions import Const, Expr, walk
from rules_dsl.syntax import tree


class OwnRows:
    """`columns` gives a cell by its row. It is filled in before any formula is read."""

    def __init__(self, context: Context, node: tree.Tabular) -> None:
        self.context, self.name = context, node.name.text
        self.columns: dict[str, Callable[[int], Expr]] = {}
        self._places: Mapping[str, tree.Header] = {h.name: h for h in node.table.headers}
        has_members = isinstance(node, tree.NamedSet) and node.kind != "record"
        self._members = list(context.members.of[self.name].values()) if has_members else []

    def __call__(self, row: int) -> OwnRow:
        members = self._members[row : row + 1]
        own = (Const(member, self.context.members.type_of(self.name)) for member in members)
        return OwnRow(partial(self._cell, row), self.columns, next(own, None))

    def _cell(self, row: int, column: tree.Name) -> Expr:
        context = self.context
        name = require_known(context, column, self.columns, f"`{self.name}` has no column")
        found = self.columns[name](row)
        if next(islice(walk(found), limits.PARTS, None), None):
            message = f"this row's formulas come to more than {limits.PARTS:,} parts"
            raise context.report("limit", column.span, message, "Work it out in a `formula`.")
        context.mentions.append(
            Mention(column.span, found.type, self._places[name].span, self.name)
        )
        return found
