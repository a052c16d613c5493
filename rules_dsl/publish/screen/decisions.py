"""What the page needs to ask for a decision, as fields of the events in `client/game.d.ts`."""

from rules_dsl.lower.events import Chance
from rules_dsl.model.expressions import locals_in
from rules_dsl.model.ruleset import Rule, Ruleset
from rules_dsl.model.steps import Choose, Invoke, Step, Track, all_steps, expressions_of, parts_of
from rules_dsl.model.types import unit_of
from rules_dsl.model.writing import title_of
from rules_dsl.prose import term


def question(step: Choose) -> dict[str, object]:
    return {"unit": unit_of(step.among.it.type), "isSome": step.is_some}


def on_the_way(step: Chance, ruleset: Ruleset) -> dict[str, object]:
    """For a decision, or a call that may come to one: its name, and the values worth showing."""
    if not isinstance(step, Choose | Invoke):
        return {}
    if isinstance(step, Invoke) and not ruleset.get(step.call.name, Rule).decisions:
        return {}
    rule = next(rule for rule in ruleset.all(Rule) if step in all_steps(rule.steps))
    spent = _spent_at(step, rule)
    known = [
        (operand, " ".join(term(part, ruleset) for part in name.split(".")), unit_of(value.type))
        for operand, (name, value) in enumerate(step.known, 1)
        if not spent.issuperset(locals_in(value))
    ]
    return {"name": step.label, "title": title_of(rule.head), "known": known}


def _spent_at(step: Choose | Invoke, rule: Rule) -> set[str]:
    """The names that have had their effect by this step, and so are noise to whoever decides.

    A tracked value never is. Nor is one that no step reads, which is there to be seen.
    """
    every = list(all_steps(rule.steps))
    # A called rule shows its own inputs.
    needed = _read_by(every[every.index(step) + isinstance(step, Invoke) :])
    for loop in every:
        if parts_of(loop).repeats and step in (inner := list(all_steps([loop]))):
            needed |= _read_by(inner) - {parts_of(each).sets for each in inner}
    return _read_by(every) - needed - {each.name for each in every if isinstance(each, Track)}


def _read_by(steps: list[Step]) -> set[str]:
    """`step.roll` counts as its step, whose result has that roll too."""
    exprs = (expr for step in steps for expr in expressions_of(step))
    return {name.partition(".")[0] for expr in exprs for name in locals_in(expr)}
