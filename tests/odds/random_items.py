"""Writes random rules of lists, pools and decks, small enough to play every fall of them."""

from itertools import count
from random import Random

from support import analyse

HEAD = """\
ruleset "Items"
ladder symbol: Blank, Hit, Crit
choice suit: Cups, Wands
die odd: 1, 3, 3
die blade of symbol: Blank, Hit, Crit
die dull of symbol: Blank, Hit
deck tiles: 1, 2, 2, 4
deck card
  | Card | Copies | Rank | Suit  | Worth |
  | Ash  | 1      | 1    | Cups  | 0     |
  | Bay  | 2      | 2    | Wands | 1     |
  | Cob  | 1      | 1    | Wands | 0     |
  | Dew  | 1      | 3    | Cups  | −1    |
record unit
  | Unit  | HP: 0..4 | Speed |
  | Scout | 2        | 3     |
  | Brute | 3        | 1     |
formula top_two(xs: pool of whole) = sum(first(xs, 2))
rule score()
  roll a = d2
  give total = a * a
rule tally(xs: pool of whole, least: whole)
  require count(xs) < 5, "Too many."
  give hits = count(xs where it >= least)
  give rest = xs where it < least
"""
MEMBERS = {"symbol": ["Blank", "Hit", "Crit"], "card": ["Ash", "Bay", "Cob", "Dew"]}
RELATIONS = ["is", "is not", "<", "<=", ">", ">="]


class ItemsWriter:
    """A pool or a list goes by the kind of its items: `whole`, `symbol` or `card`."""

    def __init__(self, random):
        self.random, self.numbers = random, count(1)
        self.names = {kind: [] for kind in ("number", "whole", "symbol", "card")}
        self.tracked = {kind: [] for kind in self.names}
        self.bare = {kind: [] for kind in self.names}

    def pick(self, *options):
        option = self.random.choice(options)
        return option() if callable(option) else option

    def new(self, kind, is_tracked=False):
        self.names[kind].append(name := f"{kind[0]}{next(self.numbers)}")
        self.tracked[kind] += [name] * is_tracked
        return name

    def kind(self):
        return self.pick(*[kind for kind in ("whole", *MEMBERS) if self.names[kind]] or ["whole"])

    def small(self):
        items = [*self.bare["whole"], *(f"{card}.rank" for card in self.bare["card"])]
        return self.pick(0, 1, 1, 2, 2, 3, *self.names["number"][-2:], *items * 4)

    def item(self, kind):
        return self.small() if kind == "whole" else self.pick(*MEMBERS[kind], *self.bare[kind] * 3)

    def fits(self, kind, depth):
        tests = [lambda: f"it {self.pick(*RELATIONS)} {self.item(kind)}"] * 3
        tests += [lambda: f"it {self.pick('in', 'not in')} {self.items(kind, depth)}"]
        tests += [lambda: f"count({self.items(kind, 0)}, it) {self.pick('is 1', '> 1')}"]
        if kind == "card":
            tests += ["suit is Cups", "worth >= 0", lambda: f"rank > {self.small()}"]
        if kind == "whole":
            tests += ["it mod 2 is 1", "6 mod (it - 2) is 0", lambda: f"it < {self.number(depth)}"]
        return self.pick(*tests)

    def items(self, kind, depth=2):
        if kind == "whole" and self.names["card"] and self.random.random() < 0.4:
            return f"{self.items('card', depth - 1)}.{self.pick('rank', 'worth')}"
        if not self.names[kind] or self.random.random() < 0.04:
            return f"[{self.item(kind)}, {self.item(kind)}]"
        if depth <= 0 or self.random.random() < 0.35:
            return self.pick(*self.names[kind])

        def inner():
            return self.items(kind, depth - 1)

        return self.pick(
            lambda: f"({inner()} where {self.fits(kind, depth - 1)})",
            lambda: f"({inner()} where {self.fits(kind, depth - 1)})",
            lambda: f"{self.pick('first', 'last')}({inner()}, {self.small()})",
            lambda: f"({inner()} {self.pick('+', '-')} {inner()})",
            lambda: f"({inner()} {self.pick('+', '-')} [{self.item(kind)}])",
            lambda: f"distinct({inner()})",
            lambda: f"(if {self.test(depth - 1)} then {inner()} else {inner()})",
            lambda: f"groups({self.items(self.kind(), depth - 1)})" if kind == "whole" else inner(),
        )

    def number(self, depth=2):
        if depth <= 0:
            return self.small()
        kind, spare = self.kind(), self.pick("", " or else 0", " or else 0")

        def wholes():
            return self.items("whole", depth)

        return self.pick(
            lambda: f"sum({wholes()})",
            lambda: f"count({self.items(kind, depth)})",
            lambda: f"count({self.items(kind, depth)}, {self.item(kind)})",
            lambda: f"({self.pick('highest', 'lowest')}({wholes()}){spare})",
            lambda: f"{self.pick('highest', 'lowest')}({wholes()}, {self.small()})",
            lambda: f"({wholes()}[{self.pick(1, 2, self.small)}]{spare})",
            lambda: f"longest_run({self.items(kind, depth)})",
            lambda: f"wins({self.items(kind, depth - 1)}, {self.items(kind, depth - 1)})",
            lambda: f"top_two({wholes()})",
            lambda: f"({self.number(depth - 1)} {self.pick('+', '-')} {self.number(depth - 1)})",
            lambda: f"({self.number(depth)} * 5 + {self.number(depth)})",
            lambda: f"(if {self.test(depth - 1)} then {self.number(depth - 1)} else 7)",
        )

    def test(self, depth=2):
        kind = self.kind()
        if not self.names[kind]:
            return f"{self.small()} > 1"
        return self.pick(
            lambda: f"{self.number(max(depth, 1))} {self.pick(*RELATIONS)} {self.small()}",
            lambda: f"{self.number(max(depth, 1))} {self.pick(*RELATIONS)} {self.small()}",
            lambda: f"{self.item(kind)} in {self.items(kind, depth)}",
            lambda: f"{self.items(kind, depth)} is {self.items(kind, depth - 1)}",
            lambda: f"groups({self.items(kind, depth)}) is {self.pick('[2, 1]', '[1, 1]', '[2]')}",
            lambda: f"({self.test(depth - 1)} {self.pick('and', 'or')} {self.test(depth - 1)})",
        )

    def source(self):
        few = self.pick(1, 2, 2, lambda: f"clamp({self.number(1)}, 0, 2)")
        kind = self.pick("whole", "whole", "whole", "symbol", "card", "card")
        if kind == "symbol":
            return [f"pool {self.new(kind)} = {few} times blade{self.pick('', ' + dull')}"]
        if kind == "whole" and self.random.random() < 0.75:
            dice = ["2d3", "3d2", "d4 + d2", "2d2 + d3", "odd + d2", f"{few} times odd", "2dF"]
            dice += [f"dice({few}, 3)", "2 times 2d2kh1", f"{few} times score()", "reroll(2d2, 1)"]
            return [f"pool {self.new(kind)} = {self.pick(*dice)}"]
        lines, stock = [], "card" if kind == "card" else "tiles"
        if self.tracked[kind] and self.random.random() < 0.7:
            stock = self.pick(*self.tracked[kind])
        elif self.random.random() < 0.5:
            lines.append(f"track {(stock := self.new(kind, True))} = {stock_of(kind)}")
        elif self.names[kind]:
            stock = self.pick(stock, lambda: self.items(kind, 1))
        stock += self.pick("", "", "", lambda: f" where {self.fits(kind, 0)}")
        if self.random.random() < 0.8:
            return [*lines, f"draw {self.new(kind)} = {few} from {stock}"]
        one = f"one{next(self.numbers)}"
        return [*lines, f"draw {one} from {stock}", *self.using(one, kind)]

    def using(self, one, kind):
        value = {"whole": one, "symbol": f"{one} - Blank", "card": f"{one}.rank"}[kind]
        return [f"{self.new('number')} = {value}"]

    def block(self, depth, *first):
        before = [{k: list(v) for k, v in names.items()} for names in (self.names, self.tracked)]
        lines = [line for start in first for line in start()]
        lines += [line for _ in range(self.pick(1, 1, 2)) for line in self.step(depth)]
        lines += self.change()
        self.names, self.tracked = before
        return [f"  {line}" for line in lines]

    def change(self):
        kind = self.pick("number", "number", *[k for k in self.tracked if self.tracked[k]])
        name = self.pick(*self.tracked[kind])
        if kind == "number":
            return [f"set {name} = {self.pick('', f'{name} + ', f'{name} * 2 + ')}{self.number(1)}"]
        return [f"set {name} = {self.pick(lambda: self.items(kind), f'{name} - first({name}, 1)')}"]

    def among(self, kind):
        items = self.items(kind, 1) + self.pick("", "", lambda: f" where {self.fits(kind, 1)}")
        key = {"whole": "it mod 3", "symbol": "it", "card": self.pick("rank", "worth")}[kind]
        return items, f" by {self.pick('lowest', 'highest')} {key}"

    def loop(self, depth):
        kind, each = self.kind(), f"each{next(self.numbers)}"
        items, order = self.among(kind)
        head = f"for {each} in {items}{self.pick('', '', '', order)}:"
        if self.random.random() < 0.3:
            kind, head = "whole", f"for {each} in 1..3:"

        def counting():
            return [
                f"{self.new('number')} = count({self.pick(*self.names[kind] or ['[1]'])}, {each})"
            ]

        def bare():
            """The item itself is read, by inner loops and by pools that the round throws."""
            self.bare[kind].append(each)
            return self.pick([], throwing, throwing, lambda: self.loop(0) if depth else [])

        def throwing():
            own = {"whole": "= 2d2", "symbol": "= 1 times dull", "card": "= 1 from card"}[kind]
            step = f"{'draw' if kind == 'card' else 'pool'} {(name := self.new(kind))} {own}"
            test = self.pick(f"it {self.pick(*RELATIONS)} {each}", lambda: self.fits(kind, 1))
            return [step, f"set n1 = n1 * 2 + count({name} where {test})"]

        start = self.pick((lambda: self.using(each, kind),), (counting,), (), (bare,), (bare,))
        if self.random.random() < 0.15:
            head, start = "repeat 2 times:", (self.source,)
        body = self.block(max(depth - 1, 0), *start)
        self.bare[kind] = [name for name in self.bare[kind] if name != each]
        return [head, *body, *self.pick([], [], [f"  stop if {self.tracked['number'][0]} > 3"])]

    def picking(self):
        kind, one = self.kind(), f"one{next(self.numbers)}"
        items, order = self.among(kind)
        how = self.pick("", order, order, " at random")
        return [f"pick {one} from {items}{how}", *self.using(one, kind)]

    def naming(self):
        kind, is_tracked = self.kind(), self.random.random() < 0.3
        items = self.items(kind)
        return [f"{'track ' * is_tracked}{self.new(kind, is_tracked)} = {items}"]

    def calling(self):
        call, arguments = f"call{next(self.numbers)}", f"{self.items('whole')}, {self.small()}"
        lines = [f"{call} = tally({arguments})", f"{self.new('number')} = {call}.hits"]
        return [*lines, f"{self.new('whole')} = {call}.rest"]

    def party(self):
        party, a, b = (f"{stem}{next(self.numbers)}" for stem in ("party", "one", "one"))
        order = self.pick("", " by lowest hp", " by highest speed")
        blows = [
            f"pick {b} from {party}{self.pick('', ' where hp > 0')}{order or ' at random'}",
            f"set {b}.hp = {b}.hp - {self.pick(f'{a}.hp', lambda: self.number(1))}",
            self.pick(f"set {a}.speed = {b}.hp", f"set {party}[{self.pick(1, 2, 3)}].hp = {a}.hp"),
        ]
        head = f"for {a} in {party} where hp > 0{self.pick('', ' by lowest speed')}:"
        lines = [f"track {party} = [Scout, {self.pick(1, 2)} times Brute]", head]
        ending = f"{self.new('whole')} = {party}.{self.pick('hp', 'speed')}"
        return [*lines, *(f"  {line}" for line in blows), ending]

    def step(self, depth):
        def named_number():
            value = self.number()
            return [f"{self.new('number')} = {value}"]

        def branch():
            lines = [f"if {self.test()}:", *self.block(depth - 1)]
            return lines + self.pick([], lambda: ["else:", *self.block(depth - 1)])

        steps = [self.naming, self.naming, named_number, self.change, self.picking, self.calling]
        steps += [lambda: [f'require {self.test()}, "No."'], self.source]
        return self.pick(*steps, *[branch, lambda: self.loop(depth)] * 2 * depth)

    def file(self):
        lines = [f"track {self.new('number', True)} = 0", *self.source()]
        lines += self.pick([], self.source, self.source, self.party)
        lines += self.pick([], [], lambda: self.loop(1))
        lines += [line for _ in range(self.pick(0, 1, 2, 3)) for line in self.step(2)]
        lines += [f"give x = {self.number()}", f"give y = {self.test()}"]
        lines += [f"give z = {self.items('whole')}", f"give w = x * 9 + n1 + {self.number()}"]
        self.names = {"number": ["a.x", "b.n1"], "whole": ["a.z", "b.z"], "symbol": [], "card": []}
        both = ["a = play()", "b = play()", f"give x = {self.number()}", f"give y = {self.test()}"]
        rules = {"play": lines, "both": both}
        return HEAD + "".join(
            f"rule {name}()\n" + "".join(f"  {line}\n" for line in steps)
            for name, steps in rules.items()
        )


def stock_of(kind):
    return "card" if kind == "card" else "tiles"


def accepted_files(seed):
    """The text and the model of each file from this seed on that has no mistake."""
    for attempt in count(seed * 1000):
        try:
            text = ItemsWriter(Random(attempt)).file()
        except RecursionError:
            continue
        if len(text) < len(HEAD) + 2500 and (ruleset := analyse(text).ruleset):
            yield text, ruleset
