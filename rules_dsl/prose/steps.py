"""Puts the steps of a rule in the plain words of a rulebook."""

from dataclasses import replace

from rules_dsl.model.expressions import Const, Expr, Local, Op, ValueRef, operands_of
from rules_dsl.model.ruleset import RandomTable, Ruleset
from rules_dsl.model.steps import (
    Change,
    Choose,
    Draw,
    Each,
    Invoke,
    Let,
    PickItem,
    Require,
    Roll,
    Rounds,
    Say,
    Selection,
    Stop,
    Track,
)
from rules_dsl.model.types import FLAG, RangeOf, class_in, is_numeric, is_ordered, is_pool
from rules_dsl.model.writing import spoken
from rules_dsl.prose.binding import Binding, bracketed
from rules_dsl.prose.flags import predicate
from rules_dsl.prose.items import IT, ITS, is_whole_set, source_words, that_fit
from rules_dsl.prose.speaker import TESTS, Speaker
from rules_dsl.prose.terms import Term, Words, capitalised, fill, listed

# A branch is worded arm by arm. For a loop, only its first line is worded.
WordedStep = (
    Let
    | Roll
    | Invoke
    | PickItem
    | Choose
    | Draw
    | Require
    | Track
    | Change
    | Rounds
    | Each
    | Stop
    | Say
)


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
        case Say():
            return ["Say: ", *speaker.say(step.text).words]
        case Roll():
            dice, name = speaker.say(step.dice), [speaker.term(step.name)]
            if step.is_pool and speaker.ruleset.has_totals(step.dice):
                return fill("Roll {}, and call the totals {}", dice.words, name)
            frame = "Roll {}, and call the faces {}" if step.is_pool else "Roll {} for {}"
            return fill(frame, bracketed(dice, Binding.NOUN), name)
        case PickItem():
            return _pick(step, speaker)
        case Choose():
            return _choose(step, speaker)
        case Draw():
            name, stock = [speaker.term(step.name)], speaker.at(step.items)
            if not operands_of(step.items, "where"):
                stock = source_words(speaker, step.items)
                if isinstance(step.items, ValueRef) and stock[0] == "the ":
                    stock[0] = "the full "  # earlier draws have taken nothing from it
            if step.number:
                return fill(
                    "Draw {} from {}, and call them {}", speaker.at(step.number), stock, name
                )
            return fill("Draw one from {}, and call it {}", stock, name)
        case Invoke() if step.times:
            parts = speaker.called(step.call), speaker.at(step.times), [speaker.term(step.name)]
            return fill("Roll by {}, {} times over, and call the totals {}", *parts)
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
            return ["Stop going through them" if step.among else "Stop repeating", *proviso]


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
    name = speaker.at(step.target)
    if amount := change_by(step):
        frame = "Add {} to {}" if operands_of(step.value, "+") else "Take {} from {}"
        return fill(frame, speaker.at(amount), name)
    frame = "{} becomes yes if {}, and no if not" if _is_test(step.value) else "{} becomes {}"
    first, *rest = [word for word in name if word]
    return fill(frame, [type(first)(capitalised(first)), *rest], speaker.say(step.value).words)


def change_by(step: Change) -> Expr | None:
    """The number that the step adds to its target, or takes from it."""
    sides = operands_of(step.value, "+", "-") if is_numeric(step.value.type) else ()
    return sides[1] if sides and replace(sides[0], type=step.target.type) == step.target else None


def _pick(step: PickItem, speaker: Speaker) -> Words:
    among, name = step.among, [speaker.term(step.name)]
    which = ["one at random"] if step.at_random else ["the first"]
    if among.key:
        which = [f"the one with the {among.end} ", *_key(among, speaker)]
        if isinstance(among.key, Local) and among.key.name == among.it.name:
            which = [f"the {among.end}"]
    return fill("From {}, pick {}, and call it {}", _fitting(among, speaker), which, name)


def _fitting(among: Selection, speaker: Speaker) -> Words:
    items = source_words(speaker, among.items)
    if not among.condition:
        return items
    return fill("those in {} {}", items, that_fit(speaker, among.condition, are_several=True))


def _choose(step: Choose, speaker: Speaker) -> Words:
    name, usual, among = [speaker.term(step.name)], speaker.say(step.usual).words, step.among
    if step.usual.type is FLAG and not isinstance(step.usual, Const):
        usual = ["yes if ", *speaker.proviso(step.usual)]
    if step.is_some:
        said = fill("Choose any of {}, or none, and call them {}", _fitting(among, speaker), name)
    elif options := _options(among, speaker):
        said = fill("For {}, choose {}", name, options)
    else:
        said = fill("Choose one from {}, and call it {}", _fitting(among, speaker), name)
    return fill("{}. The usual choice is {}", said, usual)


def _options(among: Selection, speaker: Speaker) -> Words:
    """`1, 2 or 5`, `any act that is not Rest`, or nothing for items that are held somewhere."""
    (items,) = operands_of(among.items, "as_list") or (among.items,)
    kind: Words = [Term(spoken(owner))] if (owner := class_in(among.it.type)) else ["number"]
    which = [" ", *that_fit(speaker, among.condition)] if among.condition else []
    if is_whole_set(items):
        return fill("any {}{}", kind, which)
    if operands_of(items, "range"):
        return fill("any {} {}{}", kind, speaker.at(items, Binding.NOUN), which)
    each = operands_of(items, "list")
    if isinstance(items, Const) and not isinstance(items.type, RangeOf):
        each = tuple(Const(value, among.it.type) for value in items.value)
    return [] if which else listed([speaker.at(option) for option in each], "or")


def _key(among: Selection, speaker: Speaker) -> Words:
    assert among.key
    said = speaker.at(among.key, Binding.WORD)
    return ["value"] if said == [IT] else said[1:] if said[0] == ITS else said


def _rounds(step: Rounds, speaker: Speaker) -> Words:
    times = speaker.at(step.times) if step.times else []
    until = speaker.proviso(step.until) if step.until else []
    if times and until:
        return fill("Repeat until {}, for at most {} rounds", until, times)
    if times:
        return fill("Repeat {} times", times)
    return ["Repeat until ", *until] if until else ["Repeat"]


def _each(step: Each, speaker: Speaker) -> Words:
    among = step.among
    said = _in_turn(step, speaker)
    if among.condition:
        said += [" ", *that_fit(speaker, among.condition)]
    if among.key:
        return fill(f"{{}}, from the {among.end} {{}}", said, _key(among, speaker))
    is_ranked = is_pool(among.items.type) and is_ordered(among.it.type)
    return [*said, ", from the highest"] if is_ranked else said


def _in_turn(step: Each, speaker: Speaker) -> Words:
    name, (values,) = (
        [speaker.term(step.name)],
        operands_of(step.among.items, "as_list") or [step.among.items],
    )
    if isinstance(values, Const) and values.text in speaker.ruleset.by_name:
        if spoken(step.name) == spoken(values.text):
            return fill("For each {}", name)
        return fill("For each {}, as {}", [spoken(values.text)], name)
    if ends := operands_of(values, "range"):
        return fill("For each {} from {} to {}", name, *map(speaker.at, ends))
    is_range = isinstance(values.type, RangeOf) and isinstance(values, Const)
    return fill("For each {} {} {}", name, ["from" if is_range else "in"], speaker.at(values))
