"""Where a rule's values come from: whose dice it throws, and which outputs start as inputs."""

from collections.abc import Iterable, Iterator

from rules_dsl.basics.graphs import reachable
from rules_dsl.model.expressions import Call, Copy, Expr, Field, Local, locals_in, operands_of, walk
from rules_dsl.model.ruleset import Rule, Ruleset, formulas_of
from rules_dsl.model.steps import Change, Invoke, Let, Roll, Track, all_steps
from rules_dsl.model.types import Record, strip_optional


class Flow:
    """Each rule is analysed once, when it is first asked about."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self._dice_inputs: dict[str, set[str]] = {}
        self._origins: dict[str, dict[str, str]] = {}

    def throwers(self, rule: Rule, step: Roll | Invoke) -> list[Local | None]:
        """The records whose figures make up the step's dice, or are added to them.

        None stands for one that may be absent or out of scope at the step.
        """
        own = {name for expr in self._dice_of(step) for name in locals_in(expr)}
        types = rule.locals | {given.name: given.type for given in rule.inputs}
        is_near = own.union(given.name for given in rule.inputs).__contains__
        return [
            Local(name, type) if isinstance(type, Record) and is_near(name) else None
            for name in sorted(self._sources(rule, step))
            if isinstance(strip_optional(type := types[name]), Record)
        ]

    def origins(self, rule: Rule) -> dict[str, str]:
        """For each name that starts as an input or as a changed copy of one, that input."""
        if rule.head.name not in self._origins:
            found = {given.name: given.name for given in rule.inputs}
            for step in all_steps(rule.steps):
                starts = {}
                if isinstance(step, Let | Track):
                    starts = self._starts(step.name, step.value, found)
                elif isinstance(step, Invoke) and not step.stands_in:
                    starts = self._starts(step.name, step.call, found)
                # Where branches give a name different starts, it has none.
                found |= {n: s if found.get(n, s) == s else "" for n, s in starts.items()}
            self._origins[rule.head.name] = found
        return self._origins[rule.head.name]

    def _starts(self, name: str, value: Expr, found: dict[str, str]) -> dict[str, str]:
        """The origin of a value and, if it is a rule's result, that of each of its outputs."""
        callee = self.ruleset.by_name[value.name] if isinstance(value, Call) else None
        outputs = callee.type.fields if isinstance(callee, Rule) else {}
        parts = {f"{name}.{part}": Field(value, part, type) for part, type in outputs.items()}
        return {each: self._origin(expr, found) for each, expr in {name: value, **parts}.items()}

    def _origin(self, expr: Expr | None, found: dict[str, str]) -> str:
        match expr:
            case None:
                return ""
            case Local():
                return found.get(expr.name, "")
            case Copy():
                return self._origin(expr.base, found)
            case Field(Local() as result):
                return found.get(f"{result.name}.{expr.name}", "")
            case Field(Call() as call):
                callee = self.ruleset.by_name[call.name]
                start = self.origins(callee).get(expr.name) if isinstance(callee, Rule) else ""
                return self._origin(dict(call.arguments).get(start or ""), found)
            case _:
                ways = operands_of(expr, "as_pool", "as_list") or operands_of(expr, "if")[1:]
                starts = {self._origin(way, found) for way in ways}
                return starts.pop() if len(starts) == 1 else ""

    def _dice_of(self, step: Roll | Invoke) -> list[Expr]:
        """A roll's dice, or the arguments that go into those of a called rule."""
        if isinstance(step, Roll):
            return [step.dice]
        callee = self.ruleset.get(step.call.name, Rule)
        if callee.head.name not in self._dice_inputs:
            throws = (s for s in all_steps(callee.steps) if isinstance(s, Roll | Invoke))
            self._dice_inputs[callee.head.name] = {
                name for each in throws for name in self._sources(callee, each)
            }
        wanted = self._dice_inputs[callee.head.name]
        return [value for name, value in step.call.arguments if name in wanted]

    def _sources(self, rule: Rule, step: Roll | Invoke) -> set[str]:
        """The names that go into the dice. A record counts as it is, wherever it came from."""
        values: dict[str, list[Expr]] = {}
        for each in all_steps(rule.steps):
            if isinstance(each, Let | Track | Change):
                is_record = isinstance(strip_optional(rule.locals[each.name]), Record)
                values.setdefault(each.name, []).extend([] if is_record else [each.value])
        is_roll = isinstance(step, Roll) or step.stands_in
        exprs = [*self._dice_of(step), *(_added_to(step.name, rule) if is_roll else ())]
        return reachable(_read_by(exprs), lambda name: _read_by(values.get(name, ())))


def _read_by(exprs: Iterable[Expr]) -> list[str]:
    return [name for expr in exprs for name in locals_in(expr) if " " not in name]


def _added_to(roll: str, rule: Rule) -> Iterator[Expr]:
    """The other terms of each sum that starts with this roll, or with the total of this pool."""
    for part in (part for expr in formulas_of(rule) for part in walk(expr)):
        if sides := operands_of(part, "+"):
            first = sides[0]
            while inner := operands_of(first, "+", "-", "sum"):
                first = inner[0]
            if isinstance(first, Local) and first.name == roll:
                yield sides[1]
