"""Puts the steps of a rule in the plain words of a rulebook."""

from rules_dsl.model.expressions import Const, Expr, Local, Op, operands_of
from rules_dsl.model.ruleset import RandomTable, Ruleset
from rules_dsl.model.steps import Change, Each, Invoke, Let, Require, Roll, Rounds, Stop, Track
from rules_dsl.model.types import FLAG, RangeOf, is_numeric, is_pool
from rules_dsl.model.writing import spoken
from rules_dsl.prose.flags import predicate
from rules_dsl.prose.speaker import TESTS, Speaker
from rules_dsl.prose.terms import Term, Words, capitalised, fill

# A branch is worded arm by arm. For a loop, only its first line is worded.
WordedStep = Let | Roll | Invoke | Require | Track | Change | Rounds | Each | Stop


def step_phrase(step: WordedStep, ruleset: Ruleset) -> str:
    """A step as a sentence, without its full stop."""
    return "".join(step_words(step, Speaker(ruleset)))


def step_words(step: WordedStep, speaker: Speaker) -> Words:
    match step:
        case Require():
            message = speaker.say(step.message).words
            if isinstance(step.condition, Const) and not step.condition.value:
                return fill("Not allowed: {}", message)
            return fill("Allowed only if {}. If not: {}", speaker.proviso(step.condition), message)
        case Roll():
            frame = "Roll {}, and call the faces {}" if step.is_pool else "Roll {} for {}"
            return fill(frame, speaker.at(step.dice), [speaker.term(step.name)])
        case Invoke():
            frame = "Roll for {1} by {0}" if step.stands_in else "Play out {0}, and call that {1}"
            callee = speaker.ruleset.by_name[step.call.name]
            if isinstance(callee, RandomTable) and not step.stands_in:
                frame = "Roll on {0} for {1}"
            return fill(frame, speaker.called(step.call), [speaker.term(step.name)])
        case Let():
            return definition(step.name, step.value, speaker)
        case Track():
            return _track(step, speaker)
        case Change():
            return _change(step, speaker)
        case Rounds():
            return _rounds(step, speaker)
        case Each():
            return _each(step, speaker)
        case Stop():
            proviso = [" if ", *speaker.proviso(step.condition)] if step.condition else []
            return ["Stop repeating", *proviso]


def definition(name: str, value: Expr, speaker: Speaker) -> Words:
    """What a name stands for: `Damage is harm + 2`, or `It is wet when the sky is “rain”`."""
    if value.type is FLAG and (said := predicate(speaker.term(name))):
        if isinstance(value, Const):
            return ["It ", predicate(speaker.term(name), value.value) or said]
        return ["It ", said, " when ", *speaker.test(value).words]
    frame = "{} means that {}" if _is_test(value) else "{} is {}"
    return fill(frame, _subject(name, speaker), speaker.say(value).words)


def _is_test(value: Expr) -> bool:
    return isinstance(value, Op) and value.operator in TESTS


def _subject(name: str, speaker: Speaker) -> Words:
    return [Term(capitalised(speaker.term(name)))]


def _track(step: Track, speaker: Speaker) -> Words:
    said = fill("{} starts at {}", _subject(step.name, speaker), speaker.at(step.value))
    low, high = (speaker.at(end) if end else [] for end in (step.low, step.high))
    if low and high:
        return fill("{}, and stays between {} and {}", said, low, high)
    if low or high:
        return fill("{}, and never goes {} {}", said, ["below" if low else "above"], low or high)
    return said


def _change(step: Change, speaker: Speaker) -> Words:
    sides, name = operands_of(step.value, "+", "-"), [speaker.term(step.name)]
    if sides and is_numeric(step.value.type) and sides[0] == Local(step.name, sides[0].type):
        frame = "Add {} to {}" if operands_of(step.value, "+") else "Take {} from {}"
        return fill(frame, speaker.at(sides[1]), name)
    frame = "{} becomes yes if {}, and no if not" if _is_test(step.value) else "{} becomes {}"
    return fill(frame, _subject(step.name, speaker), speaker.say(step.value).words)


def _rounds(step: Rounds, speaker: Speaker) -> Words:
    times = speaker.at(step.times) if step.times else []
    until = speaker.proviso(step.until) if step.until else []
    if times and until:
        return fill("Repeat until {}, for at most {} rounds", until, times)
    if times:
        return fill("Repeat {} times", times)
    return ["Repeat until ", *until] if until else ["Repeat"]


def _each(step: Each, speaker: Speaker) -> Words:
    name, values = [speaker.term(step.name)], step.values
    if isinstance(values, Const) and values.text in speaker.ruleset.by_name:
        if spoken(step.name) == spoken(values.text):
            return fill("For each {}", name)
        return fill("For each {}, as {}", [spoken(values.text)], name)
    if is_pool(values.type):
        return fill("For each {} in {}, from the highest", name, speaker.at(values))
    if ends := operands_of(values, "range"):
        return fill("For each {} from {} to {}", name, *map(speaker.at, ends))
    is_range = isinstance(values.type, RangeOf) and isinstance(values, Const)
    return fill("For each {} {} {}", name, ["from" if is_range else "in"], speaker.at(values))
