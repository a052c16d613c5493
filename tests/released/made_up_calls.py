"""Makes up calls of a rule, a table or bands from what NAME.json says of it, for `record.py`."""

import inspect
import json
import re
from enum import Enum
from fractions import Fraction
from random import Random

TRIES, KEPT_ANYWAY, KEPT_IF_NEW = 600, 8, 24
WHOLES = [0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 8, 12, 17, 25, 60, -1, -3]
NUMBERS = [*WHOLES, Fraction(1, 2), Fraction(5, 2), Fraction(-3, 2), Fraction(7, 3), 100, 1500]
CODES = [(0, 0), (1, 0), (1, 2), (2, 0), (3, 1), (4, 0), (5, 2), (-1, 1)]
DICE = ["2d6", "d4", "3d4", "d6+1", "2d4kh1"]
TOTALS = [1, 2, 3, 4, 6, 7, 9, 11, 14, 18, 23, 31, 55, 96, "5", "40%"]
FACES = [[3], [6, 2], [1, 4], [4, 4, 1], [6, 1, 5], [2, 3, 3, 1], "2,5", []]
BAD_VALUES = ["None", "True", "-7", "2.5", "1000", "'nonsense'", "''", "[0]", "'3 parsecs'"]


class Callee:
    def __init__(self, item, rolls, built):
        self.name, self.rolls, self.game = item["name"], rolls, built.data["name"]
        self.engine, self.random = built.module, Random(self.name)
        self.function = self.name if hasattr(self.engine, self.name) else f"{self.name}_"
        self.outputs = [output["name"] for output in item.get("outputs", [])]
        self.sets = {s["name"]: [m["name"] for m in s["members"]] for s in built.data["sets"]}
        self.units = {m["name"]: m["units"] for m in built.data["measures"]}
        self.units["percent"] = [{"unit": "%", "size": 1}]
        self.keywords = list(inspect.signature(getattr(self.engine, self.function)).parameters)
        if "members" in item:
            kind = item["columns"][0]["type"].removeprefix("range of ")
            self.inputs = [{"name": self.keywords[0], "type": kind}]
        else:
            self.inputs = item["inputs"]
        ends = re.findall(r'"(?:low|high)": (-?[\d.]+)', json.dumps(item))
        self.edges = sorted({Fraction(end) + step for end in ends for step in (-1, 0, 1)})
        self.is_lookup = "outputs" not in item

    def calls(self, program):
        """Lookups at the edges of their rows, rules by as many ways as turn up, and bad inputs."""
        found, seen, allowed = {}, set(), None
        for attempt in range(TRIES):
            inputs = self._arguments()
            question = self._call(inputs, self._dice())
            answer = program.ask(question)
            if "value" in answer and allowed is None:
                allowed = inputs
            # Answers that differ only in their figures most likely took the same way.
            way = re.sub(r"\d+", "", json.dumps(answer))
            is_new = way not in seen and len(found) < KEPT_ANYWAY + KEPT_IF_NEW
            if attempt < (100 if self.is_lookup else KEPT_ANYWAY) or is_new:
                found[question] = answer
            seen.add(way)
        assert allowed is not None, f"{self.name} refuses every call that was made up"
        return found | {question: program.ask(question) for question in self._misuses(allowed)}

    def odds(self, library):
        found = {}
        for output in self.outputs[:2] + self.outputs[-2:] if self.rolls else self.outputs[-1:]:
            inputs = self._written_inputs(library)
            rolled = {self.rolls[0]: 3} if self.rolls and self.random.random() < 0.3 else None
            question = f"game.odds({self.name!r}, {output!r}, {inputs}, rolled={rolled})"
            if len(str(answer := library.ask(question))) < 1500:
                found[question] = answer
        return found

    def command_lines(self, library):
        inputs = self._written_inputs(library)
        call = [self.game, self.name, *(f"{name}={value}" for name, value in inputs.items())]
        yield ["run", *call, "--seed", str(self.random.randrange(100)), "--json"]
        yield ["odds", *call, "--of", self.outputs[-1], "--json"]

    def _call(self, inputs, dice):
        """Some inputs by position, and the rest by name."""
        words, by_position = [], self.random.randrange(len(self.inputs) + 1)
        for place, (keyword, value) in enumerate(inputs.items()):
            is_in_place = place < by_position and self.keywords[place] == keyword
            words.append(value if is_in_place else f"{keyword}={value}")
        return f"e.{self.function}({', '.join(words + dice)})"

    def _misuses(self, inputs):
        """One fault at a time, since no order among the checks is promised."""
        dice = ["rng=rng"] if self.rolls else []
        for keyword in self.keywords[: len(self.inputs)]:
            for value in self.random.sample(BAD_VALUES, 3):
                yield self._call(inputs | {keyword: value}, dice)
        yield self._call(inputs | {"no_such_input": "1"}, dice)
        for roll in self.rolls[:3]:
            for value in ("'many'", "2.5", "[99]", "None"):
                yield self._call(inputs, [f"rolled={{{roll!r}: {value}}}", *dice])
        if self.rolls:
            yield self._call(inputs, ["rolled={'no_such_roll': 1}", *dice])
            yield self._call(inputs, ["rolled=[1]", *dice])
            named = (f"{keyword}={value}" for keyword, value in inputs.items())
            yield f"seeded({', '.join([f'e.{self.function}', *named])})"

    def _dice(self):
        if not self.rolls:
            return []
        supplied = [roll for roll in self.rolls if self.random.random() < 0.3]
        rolled = {r: self.random.choice(TOTALS + TOTALS + FACES) for r in supplied}
        return [f"rolled={rolled}", "rng=rng"] if rolled else ["rng=rng"]

    def _values(self):
        for keyword, given in zip(self.keywords, self.inputs, strict=False):
            if "default" not in given or self.random.random() < 0.35:
                yield keyword, given["name"], *self._value(given["type"], given.get("allowed"))

    def _arguments(self):
        return {
            keyword: repr(written) if self.random.random() < 0.3 else typed
            for keyword, _, typed, written in self._values()
        }

    def _written_inputs(self, library):
        """Inputs that the rules allow, if any turn up."""
        for _ in range(TRIES):
            values = list(self._values())
            inputs = {keyword: repr(written) for keyword, _, _, written in values}
            if "value" in library.ask(self._call(inputs, ["rng=rng"] if self.rolls else [])):
                break
        return {name: written for _, name, _, written in values}

    def _value(self, kind, allowed):
        """A value as Python source for the engine's own type, and as a person would write it."""
        pick = self.random.choice
        if kind.endswith("?"):
            return ("None", "none") if pick([0, 1, 2]) == 0 else self._value(kind[:-1], allowed)
        if kind.startswith("set of "):
            items = [self._value(kind[7:], allowed) for _ in range(pick([0, 1, 2, 3]))]
            typed = "".join(f"{typed}, " for typed, _ in items)
            return pick(["({})", "[{}]"]).format(typed), ", ".join(text for _, text in items)
        if kind in self.sets:
            name = pick(self.sets[kind])
            member = self._enum(self.sets[kind])(name)
            written = pick([name, name.lower().replace(" ", "-"), name.upper()])
            return f"e.{type(member).__name__}.{member.name}", written
        if kind == "flag":
            return pick([("True", "yes"), ("False", "no")])
        if kind == "code":
            code = self.engine.Code(*pick(CODES))
            return f"e.Code{tuple(code)}", str(code)
        if kind in ("dice", "text"):
            if kind == "dice" and pick([True, False]):
                return "e.Dice((e.DiceTerm(2, 4),))", "2d4"
            text = pick(DICE if kind == "dice" else ["a", "A", "b", "{x} 'é'"])
            return repr(text), text
        return self._number(kind, allowed)

    def _number(self, kind, allowed):
        pick = self.random.choice
        if kind == "whole":
            numbers = WHOLES + [edge for edge in self.edges if edge.denominator == 1] * 2
        else:
            numbers = NUMBERS + self.edges + [edge + Fraction(1, 2) for edge in self.edges]
        if allowed and self.random.random() < 0.95:
            ranges = [self.engine.Range(**part) for part in allowed]
            numbers = [n for n in numbers if any(n in part for part in ranges)]
        number = Fraction(pick(numbers))
        typed = str(number) if number.denominator == 1 else pick([repr(number), str(float(number))])
        if kind not in self.units:
            return typed, str(number)
        unit = pick(self.units[kind])
        return typed, f"{number / Fraction(str(unit['size']))}{pick(['', ' '])}{unit['unit']}"

    def _enum(self, members):
        classes = (thing for thing in vars(self.engine).values() if isinstance(thing, type))
        return next(c for c in classes if issubclass(c, Enum) and [m.value for m in c] == members)
