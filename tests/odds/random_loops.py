"""Random rules with loops, as text and as steps that a solver of the tests' own can follow.

The solver shares nothing with the compiler. Its state is all that is left to do, with every name.
"""

from collections import defaultdict
from fractions import Fraction

REFUSED, ENDLESS = "refused", "endless"
TOP = 3  # `a` and `b` are held in 0..TOP, and `n` is a tally


class LoopWriter:
    def __init__(self, random, is_bounded=False, two_way=False):
        self.random, self.is_bounded, self.two_way, self.names = random, is_bounded, two_way, 0

    def rule(self):
        random, start = self.random, []
        if random.random() < 0.4:
            start = [("roll", "first", 2), ("set", random.choice("ab"), "first")]
        loops = [self.loop([], 0) for _ in range(random.choice([1, 1, 2]))]
        return (*start, *loops)

    def loop(self, known, depth):
        random = self.random
        kind = random.choice(
            ["times", "both", "for", *["until", "stop"] * 2 * (not self.is_bounded)]
        )
        times = random.choice(["2", "a", "3 - b"]) if kind in ("times", "both") else None
        item = self.name("i") if kind == "for" else None
        roll = random.choice(["d", "e", "f"][depth : depth + 1]) + random.choice(["", "x"])
        known = [*known, roll, *filter(None, [item])]
        body = [("roll", roll, random.choice([2, 2, 3])), *self.block(known, depth + 1, 3)]
        until = None
        if kind in ("until", "both"):
            steering = random.choice("ab")
            until = f"{steering} {random.choice(['>= 3', 'is 0', 'is 2'])}"
            body.append(("set", steering, self.amount(known, steering)))
        if kind == "stop":
            body.insert(random.randint(1, len(body)), ("stop", self.test(known)))
        if item:
            return ("for", item, random.choice(["1..2", "1..a", "b..2"]), tuple(body))
        return ("repeat", times, until, tuple(body))

    def name(self, letter):
        self.names += 1
        return f"{letter}{self.names}"

    def block(self, known, depth, most, in_branch=False):
        return [self.step(known, depth, in_branch) for _ in range(self.random.randint(1, most))]

    def step(self, known, depth, in_branch):
        random = self.random
        kind = random.choice(["set", "set", "gain", "gain", "if", "if", "stop", "require", "loop"])
        if kind == "if" and not in_branch:
            arms = (tuple(self.block(known, depth, 2, True)) for _ in range(2))
            then, otherwise = arms
            then += (("stop", None),) if random.random() < 0.2 else ()
            return ("if", self.test(known), then, otherwise if random.random() < 0.6 else ())
        if kind == "loop" and depth < 2:
            return self.loop(known, depth)
        if kind in ("stop", "require") and random.random() < 0.5:
            rare = f"{self.test(known)} and {self.test(known)}"
            return (kind, rare if kind == "stop" else f"not ({rare})")
        if kind == "gain":
            amount = random.choice(["1", "1", "a", *known])
            return ("gain", f"0 - {amount}" if self.two_way and random.random() < 0.5 else amount)
        name = random.choice("ab")
        return ("set", name, self.amount(known, name))

    def amount(self, known, name):
        die = self.random.choice(known)
        return self.random.choice(
            [f"{name} + {die} - 1", f"{name} + 2 * {die} - 3", f"({name} + {die}) mod 3", "3 - a"]
        )

    def test(self, known):
        name, relation = self.random.choice([*known, "a", "b"]), self.random.choice(["is", ">"])
        return f"{name} {relation} {self.random.randint(1, 2)}"


def text_of(steps):
    head = [f"track a: 0..{TOP} = 1", f"track b: 0..{TOP} = 1", "track n = 0"]
    lines = [*head, *_lines(steps), "give late = n > 2"]
    return "\n  ".join(["rule play()", *lines]) + "\n"


def _lines(steps):
    for kind, *parts in steps:
        if kind == "roll":
            yield f"roll {parts[0]} = d{parts[1]}"
        elif kind == "set":
            yield f"set {parts[0]} = {parts[1]}"
        elif kind == "gain":
            yield f"set n = n + ({parts[0]})"
        elif kind == "require":
            yield f'require {parts[0]}, "No."'
        elif kind == "stop":
            yield f"stop if {parts[0]}" if parts[0] else "stop"
        elif kind == "if":
            yield from _block(f"if {parts[0]}", parts[1])
            yield from _block("else", parts[2]) if parts[2] else ()
        elif kind == "for":
            yield from _block(f"for {parts[0]} in {parts[1]}", parts[2])
        else:
            times, until = parts[0] and f" {parts[0]} times", parts[1] and f" until {parts[1]}"
            yield from _block(f"repeat{times or ''}{until or ''}", parts[2])


def _block(head, steps):
    return [f"{head}:", *(f"  {line}" for line in _lines(steps))]


def _value(text, names):
    return eval(text.replace(" is ", " == ").replace(" mod ", " % "), {}, names)


def _next(state, top_of_tally):
    """What one step leads to: a chance, a gain and a state each."""
    (kind, *parts), rest, names = state[0][0], state[0][1:], dict(state[1])

    def go(steps, chance=1, gain=0, **changes):
        return Fraction(chance), gain, (steps, tuple(sorted((names | changes).items())))

    if kind == "roll":
        faces = range(1, parts[1] + 1)
        return [go(rest, Fraction(1, parts[1]), **{parts[0]: face}) for face in faces]
    if kind == "set":
        return [go(rest, **{parts[0]: max(min(_value(parts[1], names), TOP), 0)})]
    if kind == "gain":
        gain = _value(parts[0], names)
        return [go(rest, gain=gain, n=min(names["n"] + gain, top_of_tally) if top_of_tally else 0)]
    if kind == "require":
        return [go(rest) if _value(parts[0], names) else (Fraction(1), 0, REFUSED)]
    if kind == "if":
        return [go((*parts[1 if _value(parts[0], names) else 2], *rest))]
    if kind == "stop":
        end = next(place for place, step in enumerate(rest) if step[0] == "round")
        return [go(rest[end + 1 :] if not parts[0] or _value(parts[0], names) else rest)]
    if kind == "for":
        low, high = (_value(end, names) for end in parts[1].split(".."))
        return [go((("round", tuple(range(low, high + 1)), None, parts[0], parts[2]), *rest))]
    if kind == "repeat":
        items = parts[0] and (0,) * _value(parts[0], names)
        return [go((("round", items, parts[1], "unnamed", parts[2]), *rest))]
    items, until, name, body = parts
    if items == () or (until and _value(until, names)):
        return [go(rest)]
    later = ("round", items and items[1:], until, name, body)
    return [go((*body, later, *rest), **{name: items[0] if items else 0})]


def solved(steps, top_of_tally=0, most_states=4000):
    """For each end, its chance and that times its mean tally. None if there are too many states.

    An end is (a, b, the tally up to its top), REFUSED or ENDLESS. States are eliminated one by one.
    """
    start = (steps, (("a", 1), ("b", 1), ("n", 0)))
    numbers, states = {start: 1}, [start]
    ways, sources = {0: {1: (Fraction(1), 0)}}, defaultdict(set, {1: {0}})

    def link(source, target, chance, weighted):
        had = ways[source].get(target, (0, 0))
        ways[source][target] = had[0] + chance, had[1] + weighted
        sources[target].add(source)

    for number, state in enumerate(states, 1):
        if number > most_states:
            return None
        ways[number] = {}
        for chance, gain, target in _next(state, top_of_tally):
            if target != REFUSED and not target[0]:
                target = tuple(dict(target[1])[name] for name in "abn")
            elif target != REFUSED:
                if target not in numbers:
                    states.append(target)
                target = numbers.setdefault(target, len(states))
            link(number, target, chance, chance * gain)
    for number in range(len(states), 0, -1):
        out = ways.pop(number)
        stay, stay_weighted = out.pop(number, (0, 0))
        if stay == 1:
            out, stay, stay_weighted = {ENDLESS: (1, 0)}, 0, 0
        visits = 1 / Fraction(1 - stay)
        for source in sources[number] & ways.keys():
            into, into_weighted = ways[source].pop(number)
            weighted = into_weighted * visits + into * stay_weighted * visits**2
            for target, (chance, on_weighted) in out.items():
                total = weighted * chance + into * visits * on_weighted
                link(source, target, into * visits * chance, total)
    return ways[0]
