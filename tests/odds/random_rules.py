"""Writes random, well-typed rules that use every kind of step."""

from copy import deepcopy

FRAME = """
ladder grade
  | Grade | Worth | Extra |
  | Low   | 1     | –     |
  | Mid   | 2     | 1     |
  | High  | 4     | 3     |

bands tier
  | Tier  | Number    |
  | Under | 1 or less |
  | About | 2–4       |
  | Over  | 5+        |

table toll(n: -2..9, grade)
  | N        | Grade     | Toll    | Kind: grade |
  | -2 to 3  | any       | 1       | Low         |
  | 4+       | Low       | = n - 2 | Mid         |
  | 4+       | Mid..High | 0       | High        |
"""


class Names:
    """What a path has set so far, by kind."""

    def __init__(self):
        self.whole, self.optional, self.pool, self.grade = ["a"], ["b"], [], ["g"]


class RuleWriter:
    def __init__(self, random):
        self.random, self.made, self.callees = random, 0, {}

    def file(self):
        rules = [self.rule("inner", 2), self.rule("middle", 2), self.rule("outer", 4)]
        return FRAME + "\n".join(rules)

    def rule(self, name, steps):
        names, self.draws = Names(), 0
        lines = self.block(names, steps, 1)
        shown = {kind: [n for n in getattr(names, kind) if "o_" in n] for kind in vars(names)}
        lines.append(f"  give total = {self.whole(names, 2)}")
        shown["whole"] = [n for n in shown["whole"] if n not in names.optional] + ["total"]
        self.callees[name] = shown
        return f"\nrule {name}(a: whole, b: whole? = none, g: grade = Mid)\n" + "\n".join(lines)

    def fresh(self, is_output=True):
        self.made += 1
        return f"{'o' if is_output else 'w'}_{self.made}"

    def pick(self, *makers):
        return self.random.choice([maker for maker in makers if maker])()

    def whole(self, names, depth):
        choice = self.random.choice
        if depth <= 0:
            return choice([*names.whole, *names.whole[-2:], "0", "1", "2", "3"])

        def part():
            return self.whole(names, depth - self.random.randint(1, 2))

        pool, optional = choice(names.pool or [None]), choice(names.optional)
        return self.pick(
            lambda: f"({part()} {choice(['+', '+', '-', '*'])} {part()})",
            lambda: f"({part()} + {part()} + {part()})",
            lambda: f"{choice(['min', 'max'])}({part()}, {part()}, {part()})",
            lambda: f"(if {self.flag(names, depth - 1)} then {part()} else {part()})",
            lambda: f"({optional} or else {part()})",
            lambda: f"(if {optional} is none then {part()} else {optional} + {part()})",
            lambda: choice([f"floor(6 / {part()})", f"({part()} mod 3)", f"round({part()} / 2)"]),
            lambda: choice([f"toll({part()}, g).toll", f"clamp({part()}, 1, {part()})"]),
            lambda: f"({self.grade(names, depth - 1)}).worth",
            lambda: f"(({self.grade(names, depth - 1)}).extra or else 0)",
            lambda: choice([f"sum([{part()}, {part()}])", f"count([{part()}, {part()}], 2)"]),
            pool and (lambda: f"{choice(['sum', 'count', 'highest', 'lowest'])}({pool})"),
            pool and (lambda: f"count({pool}, {choice(['2+', '1', '[1, 3]', 'a+', part()])})"),
            pool and (lambda: f"{choice(['highest', 'lowest'])}({pool}, {part()})"),
            pool and (lambda: f"(if count({pool}) > 0 then highest({pool}) else 0)"),
        )

    def grade(self, names, depth):
        step = self.random.choice([*names.grade, "Low", "High"])
        return f"{step} + {self.whole(names, depth - 1)}" if depth > 0 else step

    def flag(self, names, depth):
        choice = self.random.choice

        def part():
            return self.whole(names, depth - 1)

        optional, pool = choice(names.optional), choice(names.pool or [None])
        return self.pick(
            lambda: f"{part()} {choice(['<', '>=', 'is', 'is not'])} {part()}",
            lambda: f"{part()} {choice(['in', 'not in'])} {choice(['1..3', '2+', '[0, 2]'])}",
            lambda: f"tier({part()}) is About",
            lambda: f"({optional} is not none and {optional} > {part()})",
            depth > 0 and (lambda: f"({self.flag(names, 0)} or not {self.flag(names, 0)})"),
            pool and (lambda: f"{part()} in {pool}"),
        )

    def block(self, names, steps, depth):
        lines = []
        for _ in range(steps):
            may_draw = self.draws < 3
            step = self.random.choice(
                [self.let, self.require]
                + [self.branch] * 2 * (depth < 3)
                + [self.roll, self.roll, self.pool] * may_draw
                + [self.call, self.call, self.stand_in] * (may_draw and bool(self.callees))
            )
            lines += step(names, depth)
        return ["  " + line for line in lines]

    def let(self, names, depth):
        is_output = self.random.random() < 0.6
        name, kind = self.fresh(is_output), self.random.choice(["whole", "whole", "grade"])
        line = f"{'give ' * is_output}{name} = {getattr(self, kind)(names, 2)}"
        getattr(names, kind).append(name)
        return [line]

    def require(self, names, depth):
        if self.random.random() < 0.3 and names.optional[1:]:
            names.whole.append(name := self.random.choice(names.optional))
            return [f'require {name} is not none, "No {name}."']
        return [f'require {self.whole(names, 1)} is not 3, "Not {{{self.whole(names, 0)}}}."']

    def roll(self, names, depth):
        self.draws += 1
        number = f"min({self.whole(names, 0)}, 2)"
        dice = ["d2", "d3", "dF", "2d2kh1", "d2 - d2", f"dice({number}, 2)", f"{number} * 1D + 1"]
        names.whole.append(name := self.fresh())
        return [f"roll {name} = {self.random.choice(dice)}"]

    def pool(self, names, depth):
        self.draws += 1
        dice = self.random.choice(["2d3", "3d2", f"dice(min({self.whole(names, 0)}, 2), 2)"])
        names.pool.append(name := self.fresh())
        return [f"pool {name} = {dice}"]

    def called(self, names):
        self.draws += 2
        callee = self.random.choice(list(self.callees))
        more = self.random.choice(["", f", {self.random.choice(names.optional)}", ", g = High"])
        return callee, f"{callee}({self.whole(names, 1)}{more})"

    def call(self, names, depth):
        (callee, call), is_output = self.called(names), self.random.random() < 0.5
        name = self.fresh(is_output)
        for kind, outputs in self.callees[callee].items():
            getattr(names, kind).extend(
                f"{name}.{output}" for output in outputs if "." not in output
            )
        return [f"{'give ' * is_output}{name} = {call}"]

    def stand_in(self, names, depth):
        line = f"roll {(name := self.fresh())} = {self.called(names)[1]}"
        names.whole.append(name)
        return [line]

    def branch(self, names, depth):
        heads = [f"if {self.flag(names, 2)}:"]
        heads += [f"else if {self.flag(names, 1)}:"] * (self.random.random() < 0.3)
        heads += ["else:"] * (has_else := self.random.random() < 0.6)
        shared, lines, partial = self.fresh(), [], []
        for head in heads:
            inside = deepcopy(names)
            lines += [head, *self.block(inside, self.random.randint(0, 2), depth + 1)]
            is_rolled = self.random.random() < 0.3
            lines.append(
                f"  roll {shared} = d2"
                if is_rolled
                else f"  give {shared} = {self.whole(inside, 1)}"
            )
            partial += [
                n
                for n in inside.whole
                if n not in names.whole + names.optional and n[0] == "o" and "." not in n
            ]
        names.optional += partial
        (names.whole if has_else else names.optional).append(shared)
        return lines


RECORD = """
record fighter
  | Fighter | HP | Weapon |
  | Guard   | 1  | d2     |
  | Brute   | 2  | d3     |
"""
TRACKS = [
    "track held: -1..3 = a",
    "track tally = 0",
    "track rank = g",
    "track seen: whole? = b",
    "track foe = Guard",
    "track kept: list of whole = [1, a]",
]


class RoundsWriter(RuleWriter):
    """Its rules also track values of every kind, and change them in bounded loops."""

    def file(self):
        self.is_in_loop = False
        return FRAME + RECORD + "\n".join([self.rule("inner", 1), self.rule("outer", 2)])

    def rule(self, name, steps):
        names, self.draws = Names(), 0
        names.whole += ["(seen or else 0)", "foe.hp", "sum(kept)", "held"]
        names.grade.append("rank")
        lines = [f"  {track}" for track in TRACKS] + self.block(names, steps - 1, 2)
        lines += [f"  {line}" for line in self.loop(names, 1)] + self.block(names, steps - 1, 2)
        lines.append(f"  give total = {self.whole(names, 1)} + tally")
        self.callees[name] = {"whole": ["total", "held", "tally"], "grade": ["rank"]}
        return f"\nrule {name}(a: whole, b: whole? = none, g: grade = Mid)\n" + "\n".join(lines)

    def block(self, names, steps, depth):
        if not self.is_in_loop:
            return super().block(names, steps, depth)
        lines = []
        for _ in range(steps):
            may_draw = self.draws < 3
            step = self.random.choice(
                [self.change, self.change, self.stop, self.require]
                + [self.loop, self.choose] * (depth < 3)
                + [self.roll, self.roll, self.pool, self.strike] * may_draw
                + [self.call_in_round, self.stand_in] * (2 * may_draw * bool(self.callees))
            )
            lines += step(names, depth)
        return ["  " + line for line in lines + self.change(names, depth)]

    def loop(self, names, depth):
        inside, item, choice = deepcopy(names), self.fresh(False), self.random.choice
        count, pool = f"min({self.whole(names, 0)}, 2)", choice(names.pool or ["kept"])
        head, kind, value = choice(
            [
                ("repeat 2 times", "whole", "2"),
                (f"repeat {count} times", "whole", "2"),
                (f"repeat 3 times until {self.flag(names, 1)}", "whole", "2"),
                (f"for {item} in 1..{count}", "whole", item),
                (f"for {item} in kept", "whole", item),
                (f"for {item} in {pool}", "whole", item),
                (f"for {item} in {choice(['grade', 'Mid..High'])}", "grade", item),
                (f"for {item} in fighter", "whole", f"{item}.hp"),
            ]
        )
        getattr(inside, kind).append(value)
        was_in_loop, self.is_in_loop = self.is_in_loop, True
        body = self.block(inside, self.random.randint(1, 3), depth + 1)
        self.is_in_loop = was_in_loop
        return [f"{head}:", *body]

    def change(self, names, depth):
        amount = self.whole(names, self.random.randint(0, 1))
        changes = [
            f"held = {amount}",
            f"held = held + {amount}",
            f"tally = tally + {amount}",
            f"tally = tally - {amount}",
            f"rank = rank + {amount}",
            f"seen = if {self.flag(names, 0)} then none else {amount}",
            f"foe = fighter({self.random.choice(['foe', 'Brute'])}, hp = {amount})",
            f"kept = [{amount}, held]",
        ]
        return [f"set {change}" for change in self.random.sample(changes, 2)]

    def stop(self, names, depth):
        return [f"stop if {self.flag(names, 1)}"]

    def choose(self, names, depth):
        return [f"if {self.flag(names, 1)}:", *self.block(deepcopy(names), 1, depth + 1)]

    def strike(self, names, depth):
        self.draws += 1
        names.whole.append(name := self.fresh())
        return [f"roll {name} = foe.weapon"]

    def call_in_round(self, names, depth):
        line = f"{(name := self.fresh(False))} = {self.called(names)[1]}"
        names.whole += [f"{name}.held", f"{name}.tally"]
        return [line]


class PartsWriter(RuleWriter):
    """Its outer rule combines what the odds take short cuts with.

    Those are tallies, loops without dice, the faces of a pool, and the braces of random tables.
    """

    def file(self):
        choice = self.random.choice
        cells = ["x", "{d2}", "{2 / n}", "{dice(n - 1, 2)}", "{find(n = 1)}", "{find(n = n + 1)}"]
        more = ["{find}", "{find(n = n)} {find(n = 0)}", "{d2 - 1 times find(n = n - 1)}", "y"]
        gain = choice(["1", "face", "2 * face - 3", "n"])
        parts = f"""
random find(n: 0..1 = 0)
  | Find |
  | {choice(cells[:4])} |
  | {choice(cells[:4])} |

random haul(n: 0..2)
  | Haul |
  | {choice(cells[2:])} |
  | {choice(more)} |

rule tries(n: whole)
  track count = {choice(["0", "n"])}
  repeat {choice(["2", "min(n, 2)"])} times:
    roll face = d2
    set count = count + ({gain})
    stop if face is {choice("123")}

rule idle(n: whole)
  track count = 0
  {choice(["repeat n times", "for step in 1..n", "repeat until count >= n"])}:
    set count = count + {choice("12")}

rule hand()
  pool faces = {choice(["2d2", "reroll(2d2, 1)", "2d3"])}

rule outer(a: whole, b: whole? = none, g: grade = Mid)
"""
        names = Names()
        kinds = [self.race, self.tally, self.idle, self.text, self.braces]
        lines = [line for kind in self.random.sample(kinds, 2) for line in kind(names)]
        lines.append(f"give total = {self.whole(names, 1)}")
        return FRAME + parts + "".join(f"  {line}\n" for line in lines)

    def race(self, names):
        given = self.random.choice(["2", "a"])
        relation = self.random.choice(["is", "is", "is not", "<", ">="])
        names.whole += ["first.count", "second.count"]
        calls = [f"{name} = tries({given})" for name in ("first", "second")]
        return [*calls, f"give o_race = first.count {relation} second.count"]

    def tally(self, names):
        inner = self.random.choice(["once.count", "2 * once.count - 1", "1 - once.count"])
        lines = ["track sum = 0", "repeat 2 times:", "  once = tries(2)"]
        names.whole.append("sum")
        test = f"sum {self.random.choice(['is', '>', '<='])} {self.whole(names, 1)}"
        return [*lines, f"  set sum = sum + ({inner})", f"give o_tally = {test}"]

    def idle(self, names):
        names.whole.append("o_idle")
        given = self.random.choice(["rounds", "rounds + a"])
        return ["roll rounds = d3", f"rest = idle({given})", "give o_idle = rest.count"]

    def text(self, names):
        line, pool = self.random.choice([("pool p = 2d2", "p"), ("held = hand()", "held.faces")])
        shown = self.random.choice([f"text({pool})", f'"{{{pool}}}"'])
        names.pool.append(pool)
        return [line, f"give o_text = {shown}" + self.random.choice(["", ' is "1, 2"'])]

    def braces(self, names):
        names.whole.append("found.total")
        return [f"found = haul({self.random.choice(['a', '0', '1', '2'])})"]
