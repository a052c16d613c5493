"""Puts the steps of a rule in the plain words of a rulebook."""

from rules_dsl.model.expressions import Const, Expr, Local, Op, operands_of
from rules_dsl.model.ruleset import RandomTable, Ruleset
from rules_dsl.model.steps import Change, Each, Invoke, Let, Require, Roll, Rounds, Stop, Track
from rules_dsl.model.types import FLAG, RangeOf, is_numeric, is_pool
from rules_dsl.model.writing import spoken
from rules_dsl.prose import (
    TESTS,
    Term,
    Words,
    call_words,
    capitalised,
    condition_words,
    fill,
    noun_words,
    predicate,
    proviso_words,
    term,
    words,
)

# A branch is worded arm by arm. Of a loop, these words are the first line.
WordedStep = Let | Roll | Invoke | Require | Track | Change | Rounds | Each | Stop


def step_phrase(step: WordedStep, ruleset: Ruleset) -> str:
    """A step as a sentence, without its full stop."""
    return "".join(step_words(step, ruleset))


def step_words(step: WordedStep, ruleset: Ruleset) -> Words:
    match step:
        case Require():
            message = words(step.message, ruleset)
            if isinstance(step.condition, Const) and not step.condition.value:
                return fill("Not allowed: {}", message)
            return fill(
                "Allowed only if {}. If not: {}", proviso_words(step.condition, ruleset), message
            )
        case Roll():
            frame = "Roll {}, and call the faces {}" if step.is_pool else "Roll {} for {}"
            return fill(frame, noun_words(step.dice, ruleset), [term(step.name, ruleset)])
        case Invoke():
            frame = "Roll for {1} by {0}" if step.stands_in else "Play out {0}, and call that {1}"
            if isinstance(ruleset.by_name[step.call.name], RandomTable) and not step.stands_in:
                frame = "Roll on {0} for {1}"
            return fill(frame, call_words(step.call, ruleset), [term(step.name, ruleset)])
        case Let():
            return definition(step.name, step.value, ruleset)
        case Track():
            return _track(step, ruleset)
        case Change():
            return _change(step, ruleset)
        case Rounds():
            return _rounds(step, ruleset)
        case Each():
            return _each(step, ruleset)
        case Stop():
            proviso = [" if ", *proviso_words(step.condition, ruleset)] if step.condition else []
            return ["Stop repeating", *proviso]


def definition(name: str, value: Expr, ruleset: Ruleset) -> Words:
    """What a name stands for: `Damage is harm + 2`, or `It is wet when the sky is “rain”`."""
    if value.type is FLAG and (said := predicate(term(name, ruleset))):
        if isinstance(value, Const):
            return ["It ", predicate(term(name, ruleset), value.value) or said]
        return ["It ", said, " when ", *condition_words(value, ruleset)]
    frame = "{} means that {}" if _is_test(value) else "{} is {}"
    return fill(frame, _subject(name, ruleset), words(value, ruleset))


def _is_test(value: Expr) -> bool:
    return isinstance(value, Op) and value.operator in TESTS


def _subject(name: str, ruleset: Ruleset) -> Words:
    return [Term(capitalised(term(name, ruleset)))]


def _track(step: Track, ruleset: Ruleset) -> Words:
    said = fill("{} starts at {}", _subject(step.name, ruleset), noun_words(step.value, ruleset))
    low, high = (noun_words(end, ruleset) if end else [] for end in (step.low, step.high))
    if low and high:
        return fill("{}, and stays between {} and {}", said, low, high)
    if low or high:
        return fill("{}, and never goes {} {}", said, ["below" if low else "above"], low or high)
    return said


def _change(step: Change, ruleset: Ruleset) -> Words:
    sides, name = operands_of(step.value, "+", "-"), [term(step.name, ruleset)]
    if sides and is_numeric(step.value.type) and sides[0] == Local(step.name, sides[0].type):
        frame = "Add {} to {}" if operands_of(step.value, "+") else "Take {} from {}"
        return fill(frame, noun_words(sides[1], ruleset), name)
    frame = "{} becomes yes if {}, and no if not" if _is_test(step.value) else "{} becomes {}"
    return fill(frame, _subject(step.name, ruleset), words(step.value, ruleset))


def _rounds(step: Rounds, ruleset: Ruleset) -> Words:
    times = noun_words(step.times, ruleset) if step.times else []
    until = proviso_words(step.until, ruleset) if step.until else []
    if times and until:
        return fill("Repeat until {}, for at most {} rounds", until, times)
    if times:
        return fill("Repeat {} times", times)
    return ["Repeat until ", *until] if until else ["Repeat"]


def _each(step: Each, ruleset: Ruleset) -> Words:
    name, values = [term(step.name, ruleset)], step.values
    if isinstance(values, Const) and values.text in ruleset.by_name:
        is_named_so = spoken(step.name) == spoken(values.text)
        return (
            fill("For each {}", name)
            if is_named_so
            else fill("For each {}, as {}", [spoken(values.text)], name)
        )
    if is_pool(values.type):
        return fill("For each {} in {}, from the highest", name, noun_words(values, ruleset))
    if ends := operands_of(values, "range"):
        return fill("For each {} from {} to {}", name, *(noun_words(end, ruleset) for end in ends))
    frame = (
        "For each {} from {}"
        if isinstance(values.type, RangeOf) and isinstance(values, Const)
        else "For each {} in {}"
    )
    return fill(frame, name, noun_words(values, ruleset))
