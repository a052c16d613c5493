"""Small rules that an engine works out once, on import, for the other rules that call them.

Such a rule takes only members and flags, rolls nothing and never refuses, so it is really a table.
"""

from math import prod

from rules_dsl.backends.python.effects import Effects
from rules_dsl.backends.python.literals import annotation, tuple_of
from rules_dsl.backends.python.names import Names, Scope
from rules_dsl.model.expressions import calls_in
from rules_dsl.model.ruleset import Input, NamedSet, Rule, Ruleset, formulas_of
from rules_dsl.model.types import FLAG, Named

_MOST_CALLS = 500  # that one rule's answers may add to an import


def answered_ahead(ruleset: Ruleset) -> list[Rule]:
    """Each comes after those that it calls."""
    calls = {name: calls_in(formulas_of(item)) for name, item in ruleset.by_name.items()}
    called, effects = {name for names in calls.values() for name in names}, Effects(ruleset)
    costs: dict[str, int] = {}

    def cost(name: str) -> int:
        if name not in costs:
            costs[name] = 1 + sum(map(cost, calls.get(name, ())))
        return costs[name]

    def qualifies(rule: Rule) -> bool:
        name, cases = rule.head.name, prod(_cases(ruleset, given) for given in rule.inputs)
        is_small = name in called and 1 < cases <= _MOST_CALLS // cost(name)
        return is_small and not effects.callee_refuses(name)

    return sorted(filter(qualifies, ruleset.all(Rule)), key=lambda rule: cost(rule.head.name))


def answers_code(names: Names, rule: Rule) -> str:
    scope = Scope(names, [given.name for given in rule.inputs])
    inputs, loops = list(scope.locals.values()), []
    for name, given in zip(inputs, rule.inputs, strict=True):
        values = "(False, True)" if given.type is FLAG else annotation(scope, given.type)
        loops.append(f"for {name} in {values}")
    call = f"{scope.authored(names.functions[rule.head.name])}({', '.join(inputs)})"
    return f"{{{tuple_of(inputs) if inputs[1:] else inputs[0]}: {call} {' '.join(loops)}}}"


def _cases(ruleset: Ruleset, given: Input) -> int:
    """How many values an input can have, or 0 if they cannot be listed."""
    if isinstance(given.type, Named):
        return len(ruleset.get(given.type.name, NamedSet).members)
    return 2 if given.type is FLAG else 0
