"""Where a rule's values come from: whose dice it throws, and which outputs start as inputs."""

from collections.abc import Iterable, Iterator
from typing import Literal

from rules_dsl.basics.graphs import reachable
from rules_dsl.model.expressions import (
    Call,
    Copy,
    Expr,
    Field,
    Local,
    children,
    locals_in,
    operands_of,
    walk,
)
from rules_dsl.model.ruleset import TOTAL, Rule, Ruleset, formulas_of
from rules_dsl.model.steps import Change, Each, Invoke, Let, Roll, Track, all_steps, expressions_of
from rules_dsl.model.types import CODE, DICE, Record, strip_optional

_Terms = frozenset[Expr]


class Flow:
    """Each rule is analysed once, when it is first asked about."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self._fed: dict[str, set[frozenset[str]]] = {}
        self._origins: dict[str, dict[str, str]] = {}

    def thrower(self, rule: Rule, step: Roll | Invoke) -> Local | Literal["caller", "nobody"]:
        """Whose dice the step throws. A wrong name is worse than none, so any doubt gives none.

        They are a record's if its figures, and no other's, are added to every roll that has any.
        It must supply dice, or be the rule's first record, or be having its turn. In a rule without
        records, a roll that an input goes into is the caller's, as is any that makes a `total`.
        """
        types = rule.locals | {given.name: given.type for given in rule.inputs}
        inputs, feeds = [given.name for given in rule.inputs], self._feeds(rule, step)
        records = {name for name in types if isinstance(strip_optional(types[name]), Record)}
        owners = {frozenset(records.intersection(_names(terms))) for terms in feeds}
        if not any(owners):
            is_fed = any(name in inputs for terms in feeds for name in _names(terms))
            is_callers = (is_fed or TOTAL in rule.type.fields) and records.isdisjoint(inputs)
            return "caller" if is_callers else "nobody"
        (name, *others), *more = owners.difference([frozenset()])
        is_at_hand = name in inputs or any(name in locals_in(e) for e in expressions_of(step))
        if others or more or not (all(owners) and is_at_hand and isinstance(types[name], Record)):
            return "nobody"
        first = next((given for given in inputs if given in records), "")
        turns = [each.name for each in all_steps(rule.steps) if isinstance(each, Each)]
        columns = (t for terms in feeds for t in terms if isinstance(t, Field))
        has_dice = any(c.type in (DICE, CODE) and name in locals_in(c) for c in columns)
        is_first = bool(first) and self.origins(rule).get(name) == first
        is_acting = has_dice or name in turns or is_first
        return Local(name, types[name]) if is_acting else "nobody"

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

    def _feeds(self, rule: Rule, step: Roll | Invoke) -> set[_Terms]:
        """The terms that add to a roll, or to each roll of a call that its inputs add to."""
        rolls: list[list[Expr]] = [[step.dice]] if isinstance(step, Roll) else []
        if isinstance(step, Invoke):
            fed = self._fed_by(self.ruleset.get(step.call.name, Rule))
            rolls = [[value for name, value in step.call.arguments if name in own] for own in fed]
        if isinstance(step, Roll) or step.stands_in:
            added = list(_added_to(step.name, rule))
            rolls = [[*own, *added] for own in rolls or [[]]]
        return {_terms_behind(exprs, rule) for exprs in rolls}

    def _fed_by(self, rule: Rule) -> set[frozenset[str]]:
        """For each roll of the rule that any inputs add to, those inputs."""
        if rule.head.name not in self._fed:
            inputs = frozenset(given.name for given in rule.inputs)
            throws = (step for step in all_steps(rule.steps) if isinstance(step, Roll | Invoke))
            feeds = (terms for step in throws for terms in self._feeds(rule, step))
            fed = {inputs.intersection(_names(terms)) for terms in feeds}
            self._fed[rule.head.name] = fed - {frozenset()}
        return self._fed[rule.head.name]


def _names(terms: Iterable[Expr]) -> list[str]:
    return [term.name for term in terms if isinstance(term, Local)]


def _terms_behind(exprs: Iterable[Expr], rule: Rule) -> _Terms:
    """A working value stands for its own terms, but a record for itself."""
    values: dict[str, list[Expr]] = {}
    for step in all_steps(rule.steps):
        if isinstance(step, Let | Track | Change):
            is_record = isinstance(strip_optional(rule.locals[step.name]), Record)
            values.setdefault(step.name, []).extend([] if is_record else [step.value])

    def behind(term: Expr) -> list[Expr]:
        return _terms(values.get(term.name, ()) if isinstance(term, Local) else ())

    return frozenset(reachable(_terms(exprs), behind))


def _terms(exprs: Iterable[Expr]) -> list[Expr]:
    """The names and their columns that these read, but for what is subtracted or only tested."""
    found: list[Expr] = []
    for expr in exprs:
        if isinstance(expr, Local) or (isinstance(expr, Field) and isinstance(expr.base, Local)):
            found.append(expr)
        if not operands_of(expr, "negate", "where"):
            added = operands_of(expr, "-")[:1] or operands_of(expr, "if")[1:]
            found += _terms(added or children(expr))
    return found


def _added_to(roll: str, rule: Rule) -> Iterator[Expr]:
    """The other terms of each sum that starts with this roll, or with the total of this pool."""
    for part in (part for expr in formulas_of(rule) for part in walk(expr)):
        if sides := operands_of(part, "+"):
            first = sides[0]
            while inner := operands_of(first, "+", "-", "sum"):
                first = inner[0]
            if isinstance(first, Local) and first.name == roll:
                yield sides[1]
