"""Checks a `measure` and the sizes of its units."""

from rules_dsl.basics.source import Span
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.constants import constant
from rules_dsl.check.symbols.context import Context
from rules_dsl.model import ruleset as model
from rules_dsl.model.types import Quantity
from rules_dsl.runtime import Number
from rules_dsl.syntax import tree


def declare_units(context: Context, name: str, node: tree.Measure) -> None:
    for unit in node.units:
        text = unit.name.text
        if owner := context.units.measure_of.get(text):
            measure = context.declarations.nodes[owner]
            assert isinstance(measure, tree.Measure)
            first = next(u.name.span for u in measure.units if u.name.text == text)
            message = f"the unit `{text}` is declared twice"
            context.problems.duplicate(message, unit.name.span, first, "Rename one.")
        elif text == "D" or not (text == "°" or text.isidentifier()):
            hint = "Use one word. `D` is taken by die codes."
            context.report("syntax", unit.name.span, f"`{text}` cannot be a unit", hint)
        else:
            context.units.measure_of[text] = name


def check_measure(context: Context, node: tree.Measure, head: model.Heading) -> model.Measure:
    first, *others = node.units
    base = first.name.text
    if first.size:
        hint = (
            "Amounts are kept in the first unit. List it alone, then the others with their sizes."
        )
        raise context.report("syntax", first.size.span, "the first unit has no size", hint)
    unfinished = Quantity(head.name, ((base, 1),))
    nodes = {unit.name.text: unit for unit in others}
    sizes: dict[str, Number | None] = {base: 1}

    def size_of(name: str, at: Span) -> tuple[Quantity, Number]:
        if name not in sizes:
            sizes[name] = None
            sizes[name] = _size(context, nodes[name], unfinished)
        if (size := sizes[name]) is None:
            message = f"the size of `{name}` depends on itself"
            raise context.report("cycle", at, message, f"Give its size in `{base}`.")
        return unfinished, size

    with context.declarations.in_progress(context.units.in_progress, head.name, size_of):
        units = tuple((u.name.text, size_of(u.name.text, u.name.span)[1]) for u in node.units)
    return model.Measure(head, Quantity(head.name, units))


def _size(context: Context, unit: tree.Unit, quantity: Quantity) -> Number:
    name = unit.name.text
    hint = f"Write it as in `{name} = 10 {quantity.units[0][0]}`."
    if unit.size is None:
        raise context.report("syntax", unit.name.span, f"`{name}` needs a size", hint)
    checked = Checker(context).typed(unit.size, quantity, f"the size of `{name}`")
    size: Number = constant(context, checked, unit.size.span).value
    if size <= 0:
        raise context.report("type", unit.size.span, "a unit must be larger than zero", hint)
    return size
