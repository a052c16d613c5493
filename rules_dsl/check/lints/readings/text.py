"""Ambiguous text: a test for one that no cell holds, and a whole result inserted in one."""

from collections.abc import Sequence
from typing import Any

from rules_dsl.basics.diagnostics import nearest
from rules_dsl.check.lints.readings import Reading, report, spelled
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.declarations import quoted_names
from rules_dsl.check.symbols.scope import Scope
from rules_dsl.check.symbols.unknown_names import in_quotes
from rules_dsl.check.trees import is_operation, strip_parens
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Call, Const, Expr, Field, Local, known
from rules_dsl.model.types import TEXT, Answer, Type, class_in, strip_optional
from rules_dsl.syntax import tree


def check_missing_text(
    context: Context, scope: Scope, node: tree.Operation, left: Expr, right: Expr
) -> None:
    for cell, other, at in (left, right, node.operands[1]), (right, left, node.operands[0]):
        const = known(other)
        held = possible_texts(context, scope, cell) if const else None
        # House rules may take a text out of a table that their base tests for.
        if held is None or const is None or node.span.source in context.declarations.base_files:
            continue
        pairs, listed = [(at, const.value)], strip_parens(at)
        if is_operation(listed, "["):
            items = listed.operands if len(listed.operands) == len(const.value) else ()
            pairs = list(zip(items, const.value, strict=False))
        for item, text in pairs:
            if isinstance(text, str) and text not in held and not isinstance(item, tree.Call):
                _report_missing(context, item, text, sorted(held))


def _report_missing(context: Context, node: tree.Expr, text: str, held: Sequence[str]) -> None:
    meant = Reading(f"Its cells hold {quoted_names(held, 'or', most=6)}.")
    if near := nearest(text, held):
        meant = spelled("For the nearest one", node.span, in_quotes(near))
    anyway = spelled("To test for it all the same", node.span, f"text({node.span.text})")
    report(context, node.span, f'no cell holds "{text}", so this never matches', anyway, meant)


def possible_texts(context: Context, scope: Scope, expr: Expr) -> frozenset[str] | None:
    """Every text that the expression can be, if it is read from cells that are all written out."""
    if strip_optional(expr.type) is not TEXT:
        return None
    if isinstance(expr, Local):
        return binding.texts if (binding := scope.names.get(expr.name)) else None
    if not isinstance(expr, Call | Field):
        return None
    name = expr.name if isinstance(expr, Call) else class_in(expr.base.type)
    owner = context.declarations.checked.get(name or "")
    values: Sequence[Any] = [...]
    if isinstance(owner, model.NamedSet):
        values = owner.cells[expr.name]
    elif isinstance(owner, model.Table):
        place = 0 if isinstance(expr, Call) else [c.name for c in owner.columns].index(expr.name)
        column = (row.cells[place] for row in owner.lookup.all_rows())
        values = [cell.value if isinstance(cell, Const) else ... for cell in column]
    return None if ... in values else frozenset(filter(None, values))


def check_inserted(context: Context, inserted: Type, node: tree.Expr) -> None:
    answer, name = strip_optional(inserted), node.span.text
    table = isinstance(answer, Answer) and context.declarations.checked.get(answer.name)
    if isinstance(table, model.RandomTable):
        column = table.rows.columns[0].name
        one = spelled("For what it says", node.span, f"{name}.{column}")
        whole = spelled("For all of it", node.span, f"text({name})")
        message = f"`{name}` could be what `{table.head.name}` says, or all of its outputs"
        if answer is not inserted:  # it may be none, so the dot alone would not do
            one = Reading(one.words)
        report(context, node.span, message, whole, one)
