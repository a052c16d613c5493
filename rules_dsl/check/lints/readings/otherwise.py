"""Reports `lowest` or `highest` of an `otherwise` band that is several ranges."""

from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.check.lints.readings import ancestors, report, spelled
from rules_dsl.check.symbols.context import Context
from rules_dsl.model.expressions import Const, Expr, Field
from rules_dsl.model.ruleset import NamedSet
from rules_dsl.model.types import RangeOf, class_in
from rules_dsl.model.writing import write
from rules_dsl.syntax import tree


def check_opened_end(context: Context, node: tree.Call, values: Expr, highest: bool) -> None:
    """For an end without a default, which is open unless only the last range counts."""
    owner = class_in(values.base.type) if isinstance(values, Field) else None
    for name, bands in context.declarations.checked.items():
        if not (isinstance(bands, NamedSet) and bands.lookup and bands.lookup.otherwise):
            continue
        *others, rest = bands.cells[bands.columns[0].name]
        if name != owner and not (isinstance(values, Const) and values.value is rest):
            continue
        parts, type = bands.lookup.otherwise.keys[0].ranges, bands.columns[0].type
        ends = [part.high if highest else part.low for part in others]
        descends = len(others) > 1 and None not in ends and ends[-1] < ends[0]
        if descends == highest and None not in ends and isinstance(type, RangeOf):
            default = write(parts[0].high if highest else parts[-1].low, type.item)
            text, frame = node.span.text, "({})" if any(ancestors(context, node)) else "{}"
            message = (
                f"for `otherwise`, `{text}` could be none, as it has no end there, or {default}"
            )
            closed = spelled(f"For {default}", node.span, frame.format(f"{text} or else {default}"))
            opened = spelled("For none", node.span, frame.format(f"{text} or else none"))
            report(context, node.span, message, closed, opened)
            raise Abandon
