"""Picks the outputs of a rule that a GM wants to see first."""

from rules_dsl.model.ruleset import RandomTable, Rule, Ruleset
from rules_dsl.model.steps import Change, Invoke, Let, PickItem, Track, all_steps, parts_of
from rules_dsl.model.types import FLAG, TEXT, Answer, Named, holds_rolled_text, strip_optional
from rules_dsl.prose import term

_MOST_LEADS = 2


def label_of(output: str, rule: Rule, ruleset: Ruleset) -> str:
    """An output's label, which for the column of a random table is its header."""
    columns = rule.rows.columns if isinstance(rule, RandomTable) else ()
    return next((c.header for c in columns if c.name == output), term(output, ruleset))


def leading_outputs(rule: Rule) -> list[str]:
    """Among the outputs set after a roll or a decision: those in words, else the first flag, else
    the last.
    """
    if isinstance(rule, RandomTable):
        return [rule.rows.columns[0].name]
    types = {name: strip_optional(type) for name, type in rule.type.fields.items()}
    plain = [name for name in types if not isinstance(types[name], Answer)]
    late = _set_after_dice(rule)
    made = [name for name in plain if name in rule.rolls]
    # A decision is the outcome only if no dice follow it.
    is_decided = bool(made) and made[-1] in rule.decisions
    names = (
        [name for name in plain if name in late and name not in rule.rolls]
        or (made[-1:] if is_decided else [name for name in made if name not in rule.decisions])
        or plain
        or list(types)
    )
    texts = {name for name, type in types.items() if type is TEXT or holds_rolled_text(type)}
    worded = [name for name in names if name in texts or isinstance(types[name], Named)]
    # A second tracked value is seldom more than bookkeeping.
    tracked = {step.name for step in all_steps(rule.steps) if isinstance(step, Track)}
    worded[1:] = [name for name in worded[1:] if name not in tracked]
    return worded[:_MOST_LEADS] or [n for n in names if types[n] is FLAG][:1] or names[-1:]


def _set_after_dice(rule: Rule) -> set[str]:
    names, has_rolled = set(), False
    for step in all_steps(rule.steps):
        has_rolled = has_rolled or bool(parts_of(step).rolls)
        if has_rolled and isinstance(step, Let | Change | Invoke | PickItem):
            names.add(step.name)
    return names
