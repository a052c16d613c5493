"""Calls to put to both engines: those of a ruleset's examples, and made-up ones, good and bad.

A call is a name, inputs and real dice and decisions, in values that JSON can carry.
"""

from contextlib import suppress
from enum import Enum
from fractions import Fraction
from itertools import islice, product
from random import Random

from rules_dsl.lower.operations import Kind, kind_of
from rules_dsl.lower.plan import ByRegion, ByStart, ByValue
from rules_dsl.model.ruleset import Example, NamedSet
from rules_dsl.model.steps import Run
from rules_dsl.model.types import (
    PERCENT,
    WHOLE,
    Maybe,
    Quantity,
    is_list,
    is_pool,
    item_of,
    strip_optional,
)
from rules_dsl.publish.json import model_json
from rules_dsl.questions.question import Workbench
from rules_dsl.runtime import Range, json_form

WHOLES = [0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 8, 12, 17, 25, 60, -1, -3, -7, "+4", "1,250", "6/2"]
LARGE = [208_064, 94_906_267, 2**53 - 1, str(2**53 + 1), str(-(10**30))]
NUMBERS = [*WHOLES, 0.5, 0.1, -2.5, 1e-7, "7/3", "1½", "-1 1/2", "×¾", ".25", "−2", 100, 1500]
CODES = ["0D", "1D", "1D+2", "2d", "3D + 1", "4D", "5D+2", "12D", "-1D", "2D−1", "-0D"]
DICE = ["2d6", "d4", "3D4", "d6 + 1", "2d4kh1", "3d6kl", "4dF", "d6!", "2d6×10", "d8+-d4", 3]
DICE += ["2d6!!kh1", "4d6dl1", "3D20DH", "reroll(2d6, 1..2)", "Explode( 3d10,9+ )", "2d4!!"]
DICE += ["compound(2d6, [1, 5..6])", "2 - reroll(d6+1, [3,1, 2]) x 3", "reroll(4dF, -1..0)"]
DICE += ["explode(reroll(2d6, 1), 5..6)", "compound(d8)", "explode(d6, 1+)", "explode(2d6, 7)"]
TEXTS = ["a", "A", "b", "", "none", "__proto__", "constructor", "\uff5e", "😀", "é\u2028`${x}`"]
TOTALS = [1, 2, 3, 4, 6, 7, 9, 11, 14, 18, 23, 31, 55, 96, "5"]
FACES = [[3], [2, 2], [1, 4], [4, 4, 1], [6, 1, 5], [2, 3, 3, 1], "2,1", "[1 2 2]", [], 2]
BAD = [
    *(
        None,
        True,
        -7,
        2.5,
        1000,
        "nonsense",
        "",
        " - ",
        [0],
        [],
        "3 parsecs",
        "1/0",
        "1e3",
        "-1D+2",
    ),
    *("d%", "d66", "0d6k0", "2d6+", "+-3", "d0", "d1!", "10001d6", "10001D", "٣", "toString", "AD"),
    *("reroll(d6)", "explode(d6,)", "4d6dl0", "d6!!!", "@0", "reroll(d6, 1", "10001x Torch"),
]


def example_calls(engine):
    """Each run of each example, in its first few cases."""
    bench = Workbench(engine)
    for example in engine.ruleset.all(Example):
        types = {loop.name: loop.type for loop in example.loops}
        values = [[engine.from_model(v, loop.type) for v in loop.values] for loop in example.loops]
        before = ()
        for line in example.lines:
            if not isinstance(line, Run):
                before = line.runs[:-1] if line.condition is None else before
                continue
            inputs, rolled = dict(line.call.arguments), {r.name: r.value for r in line.rolled}
            question = bench.question(line.span, types, before, *inputs.values(), *rolled.values())
            for case in islice(product(*values), 50):
                with suppress(*engine.refusals):  # the dice of an earlier run may fall badly
                    found = map(carried, question.one_outcome(case, Random(1)))
                    yield (
                        line.call.name,
                        {name: next(found) for name in inputs},
                        {name: next(found) for name in rolled},
                    )
            before = (*before, line)


def carried(value):
    if isinstance(value, Fraction) or (type(value) is int and abs(value) >= 2**53):
        return str(value)
    if type(value) is tuple:
        return [carried(item) for item in value]
    return value.value if isinstance(value, Enum) else json_form(value)


class MadeUpCalls:
    def __init__(self, ruleset, function):
        self.ruleset, self.function, self.random = ruleset, function, Random(function.name)
        edges = {end for lookup in function.lookups for end in ends_in(list(keys_of(lookup.rows)))}
        self.edges = sorted({edge + step for edge in edges for step in (-1, 0, 1)})

    def calls(self, count):
        """About a third have one bad or missing value."""
        function, random = self.function, self.random
        supply = {False: self.real_dice, True: self.real_decisions}
        for _ in range(count):
            inputs = {
                given.name: self.value(given.type, given.allowed)
                for given in function.parameters
                if not given.default or random.random() < 0.3
            }
            rolled = {
                name: supply[name in function.decisions](type, name in function.repeated)
                for name, type in function.rolls.items()
                if random.random() < 0.2
            }
            fault = random.random()
            if fault < 0.22 and function.parameters:
                inputs[random.choice(function.parameters).name] = random.choice(BAD)
            elif fault < 0.25 and inputs:
                del inputs[random.choice(list(inputs))]
            elif fault < 0.3 and function.kind == "rule":
                rolled[random.choice([*function.rolls, "__proto__"])] = random.choice(BAD)
            yield function.name, inputs, rolled

    def real_dice(self, type, is_repeated):
        pick = self.random.choice
        usual = FACES if is_pool(type) else [*TOTALS, "40%"] if type is PERCENT else TOTALS
        if not is_repeated:
            return pick(usual)
        throws = [pick(usual[: pick([4, 20])]) for _ in range(pick([0, 1, 2, 3, 7]))]
        return pick([throws, throws, pick(usual), str(throws), ",".join(map(str, throws))])

    def real_decisions(self, type, is_repeated):
        pick = self.random.choice
        options = [self.value(type, None) for _ in range(4)]
        options += [1, 2, 3] * (type is WHOLE) + [[], [], [1]] * is_pool(type)
        several = [pick(options) for _ in range(pick([0, 1, 2, 3]))]
        return pick([several, several, pick(options)]) if is_repeated else pick(options)

    def record(self, type):
        """A preset, a changed one or a new one, in JSON or in words. A few are wrong."""
        pick, chance = self.random.choice, self.random.random
        preset = pick([*type.presets] * 3 + [None])
        if preset and chance() < 0.4:
            return pick([preset, preset.upper(), model_json(type.preset(preset))])
        cells = {
            name: pick(BAD) if chance() < 0.03 else self.value(kind, None)
            for name, kind in type.fields.items()
            if chance() < (0.25 if preset else 0.97)
        }
        if chance() < 0.3:
            words = ", ".join(f"{type.headers[name]} {cell}" for name, cell in cells.items())
            return f"{preset or type.name} ({words})"
        return {type.name: preset, **cells} | ({"toString": 1} if chance() < 0.03 else {})

    def value(self, type, allowed):
        pick = self.random.choice
        if isinstance(type, Maybe) and self.random.random() < 0.3:
            return pick([None, None, "none", "–"])
        type = strip_optional(type)
        match kind_of(type):
            case Kind.WHOLE:
                return self.number(WHOLES, [n for n in self.edges if n.denominator == 1], allowed)
            case Kind.NUMBER:
                halves = [edge + Fraction(1, 2) for edge in self.edges]
                number = self.number(NUMBERS, self.edges + halves, allowed)
                units = [unit for unit, _ in type.units] if isinstance(type, Quantity) else ["%"]
                unit = pick([str, str, str.upper])(pick(units))
                return f"{number} {unit}" if self.random.random() < 0.15 else number
            case Kind.FLAG:
                return pick([True, False, True, False, "yes", " No"])
            case Kind.TEXT:
                return pick(TEXTS)
            case Kind.CODE:
                return pick(CODES)
            case Kind.DICE:
                return pick(DICE)
            case Kind.MEMBER:
                name = pick(self.ruleset.get(type.name, NamedSet).members).name
                return pick([name, name, name.lower().replace(" ", "-"), name.upper()])
            case Kind.ITEMS:
                items = [self.value(item_of(type), allowed) for _ in range(pick([0, 1, 2, 3, 5]))]
                if is_list(type) and items and isinstance(items[0], str):
                    items[0] = pick(["", "", "", "3x ", "0 × "]) + items[0]
                return pick([items, items, ", ".join(map(str, items))])
            case Kind.RECORD:
                return self.record(type)
            case Kind.RANGE:
                return pick(["1..3", "2–5", "4+", 6, "-2 to 2", "3-1"])
        raise AssertionError(f"no values are made up for {type}")

    def number(self, usual, edges, allowed):
        if self.random.random() < 0.04:
            return self.random.choice(LARGE)
        if edges and self.random.random() < 0.8:
            return carried(self.random.choice(edges))
        plain = [n for n in usual if not isinstance(n, str)]
        inside = [n for n in plain if allowed and any(n in part for part in allowed.ranges)]
        return self.random.choice(inside or usual)


def keys_of(rows):
    match rows:
        case ByValue():
            return (keys for keys, _ in rows.entries)
        case ByStart() | ByRegion():
            return (row[0] for row in rows.rows)


def ends_in(keys):
    if isinstance(keys, Range):
        keys = [keys.low, keys.high]
    if type(keys) in (list, tuple):
        return [end for key in keys for end in ends_in(key)]
    return [keys] if type(keys) in (int, Fraction) else []
