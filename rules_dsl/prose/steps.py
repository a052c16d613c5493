"""Puts the steps of a rule in the plain words of a rulebook."""

from dataclasses import replace

from rules_dsl.model.expressions import (
    Call,
    Const,
    Expr,
    Local,
    Op,
    ValueRef,
    calls_in,
    children,
    operands_of,
)
from rules_dsl.model.ruleset import NamedSet, RandomTable, Ruleset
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
from rules_dsl.model.types import (
    FLAG,
    POOL,
    WHOLE,
    RangeOf,
    class_in,
    is_numeric,
    is_ordered,
    is_pool,
)
from rules_dsl.model.writing import spoken, title_of
from rules_dsl.prose.binding import Binding
from rules_dsl.prose.calls import called
from rules_dsl.prose.items import IT, ITS, is_whole_set, source_words, that_fit
from rules_dsl.prose.operations import addend
from rules_dsl.prose.runs import carried_over, copied_from, set_up
from rules_dsl.prose.speaker import Speaker
from rules_dsl.prose.terms import Term, Words, fill, listed, sentence_case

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
    return "".join(sentence_case(step_words(step, Speaker(ruleset))))


def step_words(step: WordedStep, speaker: Speaker) -> Words:
    """A step without its capital, so that it can follow a condition."""
    match step:
        case Require():
            message = speaker.say(step.message).words
            if isinstance(step.condition, Const) and not step.condition.value:
                return fill("not allowed: {}", message)
            return fill("allowed only if {}. If not: {}", speaker.proviso(step.condition), message)
        case Say():
            return ["say ", *speaker.say(step.text).words]
        case Roll():
            dice = speaker.say(step.dice)
            name = speaker.noun(Local(step.name, POOL if step.is_pool else WHOLE))
            if step.is_pool and speaker.ruleset.has_totals(step.dice):
                return fill("roll {}, and call the totals {}", dice.words, name)
            if step.is_pool:
                return fill("roll {}, and call the faces {}", dice.words, name)
            frame = "roll {} for {}" if dice.binding > Binding.NOUN else "roll {}, and call that {}"
            return fill(frame, dice.words, name)
        case PickItem():
            return _pick(step, speaker)
        case Choose():
            return _choose(step, speaker)
        case Draw():
            name, stock = speaker.noun(Local(step.name, step.type)), speaker.at(step.items)
            if not operands_of(step.items, "where"):
                stock = source_words(speaker, step.items)
                if isinstance(step.items, ValueRef) and stock[0] == "the ":
                    stock[0] = "the full "  # earlier draws have taken nothing from it
            if step.number:
                return fill(
                    "draw {} from {}, and call them {}", speaker.at(step.number), stock, name
                )
            return fill("draw one from {}, and call it {}", stock, name)
        case Invoke() if step.times:
            parts = (
                called(speaker, step.call),
                speaker.at(step.times),
                speaker.noun(Local(step.name, POOL)),
            )
            return fill("roll by {}, {} times over, and call the totals {}", *parts)
        case Invoke():
            return _invoke(step, speaker)
        case Let() if copied_from(step):
            return carried_over([step], speaker)
        case Let():
            return _look_up(step, speaker) or definition(step.name, step.value, speaker)
        case Track():
            return set_up([step], speaker)
        case Change():
            return _change(step, speaker)
        case Rounds():
            return _rounds(step, speaker)
        case Each():
            return _each(step, speaker)
        case Stop():
            proviso = [" if ", *speaker.proviso(step.condition)] if step.condition else []
            return ["stop going through them" if step.among else "stop repeating", *proviso]


def definition(name: str, value: Expr, speaker: Speaker) -> Words:
    """What a name stands for: `damage is harm + 2`, or `it is wet when the sky is “rain”`."""
    named = Local(name, value.type)
    if not _is_statement(value):
        return fill("{} is {}", speaker.at(named), speaker.say(value).words)
    if isinstance(value, Const):
        return speaker.test(named, value.value).words
    return fill("{} when {}", speaker.test(named).words, speaker.test(value).words)


def _is_statement(value: Expr) -> bool:
    return value.type is FLAG and not operands_of(value, "if", "or else")


def _look_up(step: Let, speaker: Speaker) -> Words:
    """The step for a number that is looked up in bands, or nothing for any other."""
    call = step.value
    bands = speaker.ruleset.by_name[call.name] if isinstance(call, Call) else None
    if not isinstance(bands, NamedSet):
        return []
    key, name = speaker.say(children(call)[0]), speaker.noun(Local(step.name, call.type))
    words = [*key.words, ","] if key.binding is Binding.CLAUSE else key.words
    return fill("look up {} in “{}”, and call that {}", words, [title_of(bands.head)], name)


def _invoke(step: Invoke, speaker: Speaker) -> Words:
    call = called(speaker, step.call)
    if step.stands_in:
        return fill("roll for {} by {}", [speaker.term(step.name)], call)
    is_table = isinstance(speaker.ruleset.by_name[step.call.name], RandomTable)
    name = speaker.owner(Local(step.name, step.call.type))
    return fill("{} {}, and call that {}", ["roll on" if is_table else "play out"], call, name)


def _change(step: Change, speaker: Speaker) -> Words:
    name, value = speaker.at(step.target), step.value
    if amount := change_by(step):
        frame = "add {} to {}" if operands_of(value, "+") else "take {} from {}"
        # The words of a call have a `from` or a `for` of their own.
        binding = Binding.SUM if calls_in([amount]) else Binding.NOUN
        return fill(frame, addend(speaker, amount, binding), name)
    if (sides := operands_of(value, "shift_up", "shift_down")) and sides[0] == step.target:
        way = "up" if operands_of(value, "shift_up") else "down"
        return fill(f"move {{}} {way} by {{}}", name, speaker.at(sides[1], Binding.WORD))
    if not _is_statement(value):
        return fill("{} becomes {}", name, speaker.say(value).words)
    if isinstance(value, Const):
        return ["from now on, ", *speaker.test(step.target, value.value).words]
    return fill("for {}, note whether {}", name, speaker.test(value).words)


def change_by(step: Change) -> Expr | None:
    """The number that the step adds to its target, or takes from it."""
    sides = operands_of(step.value, "+", "-") if is_numeric(step.value.type) else ()
    if sides and replace(sides[0], type=step.target.type) == step.target:
        return sides[1]
    is_sum = sides and all(operands_of(each, "+") for each in (step.value, sides[0]))
    first = change_by(replace(step, value=sides[0])) if is_sum else None
    return first and Op("+", (first, sides[1]), step.value.type)


def _pick(step: PickItem, speaker: Speaker) -> Words:
    among, name = step.among, speaker.noun(Local(step.name, step.among.it.type))
    which = ["one at random"] if step.at_random else ["the first"]
    if among.key:
        which = [f"the one with the {among.end} ", *_key(among, speaker)]
        if isinstance(among.key, Local) and among.key.name == among.it.name:
            which = [f"the {among.end}"]
    return fill("from {}, pick {}, and call it {}", _fitting(among, speaker), which, name)


def _fitting(among: Selection, speaker: Speaker) -> Words:
    items = source_words(speaker, among.items)
    if not among.condition:
        return items
    return fill("those in {} {}", items, that_fit(speaker, among.condition, are_several=True))


def _choose(step: Choose, speaker: Speaker) -> Words:
    name = speaker.noun(Local(step.name, step.usual.type))
    usual, among = speaker.say(step.usual).words, step.among
    if step.usual.type is FLAG and not isinstance(step.usual, Const):
        usual = ["yes if ", *speaker.proviso(step.usual)]
    if step.is_some:
        said = fill("choose any of {}, or none, and call them {}", _fitting(among, speaker), name)
    elif options := _options(among, speaker):
        said = fill("for {}, choose {}", name, options)
    else:
        said = fill("choose one from {}, and call it {}", _fitting(among, speaker), name)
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
    is_figure = isinstance(step.times, Const | ValueRef)
    often = fill("{} times" if is_figure else "as many times as {}", times)
    if times and until:
        return fill("repeat until {}, but at most {}", until, often)
    if times:
        return ["repeat ", *often]
    return ["repeat until ", *until] if until else ["repeat"]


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
            return fill("for each {}", name)
        return fill("for each {}, as {}", [spoken(values.text)], name)
    if ends := operands_of(values, "range"):
        return fill("for each {} from {} to {}", name, *map(speaker.at, ends))
    is_range = isinstance(values.type, RangeOf) and isinstance(values, Const)
    return fill("for each {} {} {}", name, ["from" if is_range else "in"], speaker.at(values))
