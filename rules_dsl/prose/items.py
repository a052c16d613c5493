"""The words for the items of a list or a pool: which of them, and which one."""

from rules_dsl.model import functions as F
from rules_dsl.model.expressions import Call, Const, Expr, Op, ValueRef, conjuncts, operands_of
from rules_dsl.model.types import RangeOf, class_in, is_ordered, is_pool, item_of
from rules_dsl.model.writing import spoken
from rules_dsl.prose.binding import Binding, Said, Voice, bracketed
from rules_dsl.prose.terms import TableName, Term, Words, fill, listed

IT, ITS = "it", "its "
_ANY = {"is": "none", "<=": "none", "is not": "one", ">": "one"}
_NOUN, _WORD = Binding.NOUN, Binding.WORD


def that_fit(speaker: Voice, condition: Expr, are_several: bool = False) -> Words:
    """A condition as a relative clause: `whose HP is above 0`, or `that are at least 5`."""
    clauses, tests = [], conjuncts(condition)
    for test in tests:
        said = speaker.test(test)
        first, *rest = [word for word in said.words if word]
        is_simple = said.binding >= Binding.TEST
        if is_simple and first == ITS:
            clauses.append(["whose ", *rest])
        elif is_simple and first == IT and not are_several:
            clauses.append(["that", *rest])
        elif is_simple and first == IT and "".join(rest).startswith(" is "):
            verb = next(place for place, word in enumerate(rest) if "is " in word)
            rest[verb] = rest[verb].replace("is ", "are ", 1)
            clauses.append(["that", *rest])
        elif is_simple and first == IT:
            clauses.append(["each of which", *rest])
        else:
            words = bracketed(said, Binding.TEST) if tests[1:] else said.words
            clauses.append(["for which ", *words])
    return listed(clauses)


def is_whole_set(items: Expr) -> bool:
    return isinstance(items, Const) and items.text.isidentifier() and items.text[0].islower()


def source_words(speaker: Voice, items: Expr) -> Words:
    """What items are taken from. A set goes by its name, and not by all of its members."""
    (items,) = operands_of(items, "as_list") or (items,)
    if isinstance(items, Const) and is_whole_set(items):
        return ["every ", Term(spoken(items.text))]
    if isinstance(items.type, RangeOf) and isinstance(items, Const | Op):
        return ["the range ", *speaker.at(items, _NOUN)]
    return speaker.at(items, _NOUN if isinstance(items, ValueRef | Call) else _WORD)


def narrowed(speaker: Voice, expr: Op) -> Said:
    items, _, condition = expr.operands
    parts = source_words(speaker, items), that_fit(speaker, condition, are_several=True)
    return Said(fill("those in {} {}", *parts), _NOUN)


def one_of(speaker: Voice, items: Expr) -> Said:
    """`random gear whose price is below 50 coins`."""
    conditions: list[Words] = []
    while parts := operands_of(items, "where"):
        items, conditions = parts[0], [that_fit(speaker, parts[2]), *conditions]
    owner = class_in(items.type) or ""
    name: Words = ["random ", TableName(spoken(owner), owner)]
    return Said(fill("{} {}", name, listed(conditions)) if conditions else name, _NOUN)


def whether_any(speaker: Voice, count: Expr, relation: str, bound: Expr) -> Said | None:
    """`there is none in party whose HP is above 0`, for a count of those that fit against 0."""
    counted = operands_of(count, "count")
    if len(counted) != 1 or not (parts := operands_of(counted[0], "where")):
        return None
    if not (isinstance(bound, Const) and bound.value == 0 and relation in _ANY):
        return None
    said = source_words(speaker, parts[0]), that_fit(speaker, parts[2])
    return Said(fill(f"there is {_ANY[relation]} in {{}} {{}}", *said), Binding.TEST)


def by_place(speaker: Voice, expr: Op) -> Said:
    """`first`, `last` and `xs[n]`. Those of a pool are its highest or its lowest."""
    items, number = expr.operands
    is_ranked = is_pool(items.type) and is_ordered(item_of(items.type))
    parts = speaker.at(number, _WORD), speaker.at(items, _NOUN)
    if expr.operator in (F.FIRST, F.LAST):
        ends = ("highest", "lowest") if is_ranked else ("first", "last")
        return Said(fill(f"the {ends[expr.operator is F.LAST]} {{}} of {{}}", *parts), _NOUN)
    if not isinstance(number, Const):
        frame = "item {} of {}, from the highest" if is_ranked else "item {} of {}"
        return Said(fill(frame, *parts), Binding.CLAUSE if is_ranked else _NOUN)
    place = "" if is_ranked and number.value == 1 else f"{_ordinal(number.value)} "
    return Said([f"the {place}{'highest ' if is_ranked else ''}of ", *parts[1]], _NOUN)


def _ordinal(number: int) -> str:
    if number <= 3:
        return ("first", "second", "third")[number - 1]
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10 if number % 100 // 10 != 1 else 0, "th")
    return f"{number}{ending}"


def several(speaker: Voice, number: Expr, dice: Expr) -> Said:
    """`3 mild dice`, or `4d6kh3, 6 times over`."""
    count = speaker.at(number, _WORD)
    if not (isinstance(dice, ValueRef) and speaker.is_die(dice.name)):
        return Said(fill("{}, {} times over", speaker.at(dice, _NOUN), count), Binding.CLAUSE)
    name = [Term(spoken(dice.name))]
    if isinstance(number, Const):
        return Said(fill("{} {} die" if number.value == 1 else "{} {} dice", count, name), _WORD)
    return Said(fill("as many {1} dice as {0}", count, name), _NOUN)
