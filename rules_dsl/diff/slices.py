"""Backward slices: the steps of a rule that one of its outputs depends on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules_dsl.diff.facts import value_meaning
from rules_dsl.model.expressions import (
    Const,
    Expr,
    Field,
    Local,
    calls_in,
    children,
    operands_of,
    with_values,
)
from rules_dsl.model.ruleset import Rule, Ruleset
from rules_dsl.model.steps import Arm, Branch, Change, Step, all_steps, expressions_of, parts_of

# An output or a column. None means all of them, and REFUSALS only whether the call is refused.
Part = str | None
REFUSALS = ""
# The inputs that a call gives a constant for, or leaves at their default.
Known = tuple[tuple[str, Const], ...]


class Slice(NamedTuple):
    """`reads` has the parts that are read of each local name."""

    steps: set[Step | Arm]
    reads: dict[str, set[Part]]
    known: dict[str, Const]


class Slicer:
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._refusing: dict[str, bool] = {}

    def slice(self, rule: Rule, part: Part, known: Known = ()) -> Slice:
        found = Slice(set(), {}, dict(known))
        for output in rule.type.fields if part is None else filter(None, [part]):
            _read(Local(output, rule.type), found)
        # In a loop, a step may feed one above it.
        size = -1
        while size != (size := len(found.steps)):
            self._take(rule.steps, found, part is None, False)
        return found

    def _take(self, steps: Sequence[Step], found: Slice, takes_all: bool, stops: bool) -> bool:
        """Adds the steps that the slice needs so far, and tells if there are any.

        With `stops`, the enclosing loop is in the slice, and so is each of its `stop` steps.
        """
        any_matters = False
        for step in reversed(steps):
            matters = takes_all
            if isinstance(step, Branch):
                for arm in reversed(list(_open_arms(step, found))):
                    # An arm is reached only if the tests above it fail.
                    matters = self._take(arm.steps, found, takes_all, stops) or matters
                    if matters:
                        _add(arm, found)
            else:
                if (parts := parts_of(step)).blocks:
                    matters = self._take(parts.blocks[0], found, takes_all, step in found.steps)
                else:
                    is_read = any(name in found.reads for name in _changed_by(step))
                    matters = matters or (stops if parts.stops else is_read)
                if matters := matters or self._may_refuse(step):
                    _add(step, found)
            any_matters = any_matters or matters
        return any_matters

    def _may_refuse(self, step: Step) -> bool:
        return parts_of(step).refuses or any(map(self._requires, calls_in(expressions_of(step))))

    def _requires(self, name: str) -> bool:
        if name not in self._refusing:
            callee = self._ruleset.by_name.get(name)
            steps = all_steps(callee.steps) if isinstance(callee, Rule) else ()
            self._refusing[name] = any(map(self._may_refuse, steps))
        return self._refusing[name]


def _changed_by(step: Step) -> list[str]:
    ties = (step.through, *step.ties) if isinstance(step, Change) else ()
    return [parts_of(step).sets, parts_of(step).changes, *(tie.name for tie in ties if tie)]


def _open_arms(branch: Branch, found: Slice) -> Iterator[Arm]:
    """The arms that the known inputs do not rule out."""
    for arm in branch.arms:
        holds = _holds(with_values(arm.condition, found.known)) if arm.condition else True
        if holds is not False:
            yield arm
        if holds:
            return


def _holds(condition: Expr) -> bool | None:
    if isinstance(condition, Const):
        return bool(condition.value)
    if inner := operands_of(condition, "not"):
        holds = _holds(inner[0])
        return None if holds is None else not holds
    match operands_of(condition, "is", "is not"):
        case Const(value=left), Const(value=right) if type(left) is not tuple:
            are_equal = value_meaning(left) == value_meaning(right)
            return are_equal if operands_of(condition, "is") else not are_equal
        case _:
            return None


def _add(step: Step | Arm, found: Slice) -> None:
    if step not in found.steps:
        found.steps.add(step)
        for expr in expressions_of(step):
            _read(expr, found)


def _read(expr: Expr, found: Slice) -> None:
    for name, part in _reads(expr):
        found.reads.setdefault(name, set()).add(part)


def _reads(expr: Expr) -> Iterator[tuple[str, Part]]:
    if isinstance(expr, Local):
        name, _, roll = expr.name.partition(".")
        yield name, roll or None
    elif isinstance(expr, Field) and isinstance(expr.base, Local) and "." not in expr.base.name:
        yield expr.base.name, expr.name
    else:
        for child in children(expr):
            yield from _reads(child)
