"""The units of every measure. They are known before anything is checked, and their sizes later."""

import re
from collections.abc import Callable

from rules_dsl.basics.diagnostics import Abandon, did_you_mean
from rules_dsl.basics.edits import Hint, write
from rules_dsl.basics.source import Span
from rules_dsl.check.symbols.declarations import Declarations
from rules_dsl.check.symbols.unit_hints import hint_for_a_unit
from rules_dsl.check.trees import is_operation
from rules_dsl.model import ruleset as model
from rules_dsl.model.types import Quantity, Type, Unit, describe, strip_optional
from rules_dsl.runtime import Number
from rules_dsl.syntax import tree

_MOST_ADVISED = 50
_LIKE_DICE = re.compile(r"d$|[dD][0-9]")
_DICE_FORMS = "Dice look like `2d6`, `4d6kh3`, `4d6dl1` or `2d6 * 10`, and a die code like `3D`."
REROLL = (
    "Dice rollers disagree about `r`. To throw each 1 or 2 once more, write `reroll(2d6, 1..2)`."
)


def with_unit(node: tree.Expr) -> tuple[tree.Expr, tree.Name | tree.MemberName] | None:
    """The two sides of what may be `length in km`."""
    if is_operation(node, "in"):
        left, right = node.operands
        if isinstance(right, tree.Name | tree.MemberName):
            return left, right
    return None


class Units:
    def __init__(self, declarations: Declarations) -> None:
        self.declarations, self.report = declarations, declarations.report
        self.measure_of: dict[str, str] = {}
        # A measure may use its own units while it is being checked.
        self.in_progress: dict[str, Callable[[str, Span], tuple[Quantity, Number]]] = {}
        self._unknown: dict[str, Span] = {}

    def find(self, unit: str, at: Span) -> tuple[Quantity, Number]:
        """The measure that has this unit, and the unit's size."""
        name = self.measure_of.get(unit)
        if name is None:
            raise self.unknown(unit, at)
        if name in self.in_progress:
            return self.in_progress[name](unit, at)
        quantity = self.declarations.resolve(name, at, model.Measure).type
        return quantity, dict(quantity.units)[unit]

    def printed_in(self, unit: tree.Name | tree.MemberName, type: Type) -> Unit:
        """The unit after `in`, as the suffix of a number, and its size."""
        quantity, size = self.find(unit.text, unit.span)
        if strip_optional(type) != quantity:
            message = f"`{unit.text}` measures {quantity.name}, but this is {describe(type)}"
            hint = f"Use a unit of what it is, or remove `in {unit.text}`."
            raise self.report("type", unit.span, message, hint)
        return f" {unit.text}", size

    def unknown(self, unit: str, at: Span, more_advice: str = "") -> Abandon:
        if self._unknown.setdefault(unit, at) != at:
            return Abandon()  # one declaration mends every use
        if unit.casefold() in self.declarations.broken_text.replace(",", " ").split():
            return Abandon()
        if _LIKE_DICE.match(unit):
            hint = REROLL if re.search(r"[0-9!]r", unit.lower()) else _DICE_FORMS
            return self.report("dice", at, f"`{at.text}` cannot be rolled", hint)
        if (node := self.declarations.nodes.get(unit)) and tree.keyword_of(node) == "die":
            spelled = f"{at.text.removesuffix(unit).strip()} times {unit}"
            return self.report("dice", at, "dice are counted with `times`", write(spelled))
        hint = f"Remove it.{more_advice}"
        if len(self._unknown) > _MOST_ADVISED:  # a better hint takes a search of all tables
            hint = f"Declare it in a `measure`.{more_advice}"
        elif unit.isidentifier():
            hint = hint_for_a_unit(self.declarations, self.measure_of, at, unit, more_advice)
        for other in (unit.removesuffix("s"), f"{unit}s"):
            if len(other) > 1 and (measure := self.measure_of.get(other)):
                words = f"Write `{other}`, or add `{unit} = 1 {other}` to `measure {measure}`."
                hint = Hint(words + more_advice, other, word=unit)
        hint = did_you_mean(unit, self.measure_of, hint)
        return self.report("unknown-name", at, f"no measure has the unit `{unit}`", hint)
