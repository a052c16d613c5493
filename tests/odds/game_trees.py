"""Random rules with decisions, and their best play by searching the plain engine's whole tree."""

from collections import Counter
from fractions import Fraction
from random import Random

PARTS = """
record foe
  | Foe  | HP: 0+ | Bite |
  | Rat  | 1      | 1    |
  | Wolf | 2      | 3    |

deck omen
  | Omen  | Copies | Luck |
  | Raven | 1      | -2   |
  | Cloud | 1      | 1    |
  | Star  | 1      | 1    |

rule gamble(stake: whole)
  roll face = d2
  choose again from [yes, no] usually face < stake
  if again:
    roll second = d3
  give total = second or else face

rule march(legs: whole)
  track miles = 0
  repeat legs times:
    roll pace = d2
    set miles = miles + pace
  give far = miles > 2

rule errand(stake: whole)
  inner = gamble(stake)
  give won = inner.total - 1
"""

# Each is some steps with a place for a new name, which change `purse` or `score`.
_PIECES = [
    "roll {n} = d3\nset purse = purse + {n} - 2",
    "roll {n} = d2\nset score = score + {n} * purse",
    "roll {n}_coin = d2\nif {n}_coin is 1:\n  {n} = gamble(2)\n  set score = score + {n}.total\n"
    "else:\n  {n} = gamble(2)\n  set purse = purse - {n}.total",
    "roll {n}_die = d3\nif purse > 1:\n  choose {n} from [1, 2] usually 1\n"
    "  set score = score + {n}\nelse:\n  choose {n} from [1, 2] usually 1\n"
    "  set purse = purse + {n} * ({n}_die - 2)",
    "choose {n} from 0..min(purse, 2) usually 0\nroll {n}_die = d2\n"
    "set purse = purse + (if {n}_die is 2 then {n} else -{n})",
    "choose {n} from [2, 1, 2] usually 1\nset score = score - {n} * cost\nset purse = purse + {n}",
    "roll {n}_die = d3\nchoose {n} from [no, yes] usually {n}_die > 1\n"
    "if {n}:\n  set purse = {n}_die\nelse:\n  set score = score + 1",
    'choose {n} from [yes, no] usually no\nrequire not {n} or purse > 1, "Too poor."\n'
    "if {n}:\n  set purse = purse - 2\n  set score = score + 3",
    "choose {n} from [yes, no] usually no\nif {n}:\n  roll {n}_die = d2\n"
    '  require {n}_die + purse > 3, "Fell."\n  set score = score + 2',
    "{n} = gamble(purse)\nset score = score + {n}.total",
    "roll {n} = gamble(2)\nset purse = purse + {n} - 2",
    "{n} = errand(purse)\nset purse = purse + {n}.won",
    "{n} = march(2)\nset score = score - 2 * {n}.miles\nif {n}.far:\n  set purse = purse + 1",
    "pool {n} = 2 times gamble(1)\nset score = score + highest({n})",
    "pool {n}_hand = 2d2\nchoose some {n} from {n}_hand usually {n}_hand where it > 1\n"
    "set score = score + sum({n})\nset purse = purse - count({n})",
    "choose {n} from foes usually foes[1]\nset {n}.hp = {n}.hp - 1\n"
    "set score = score - sum((foes where hp > 0).bite)",
    "pool {n}_hand = 2d2\nfor {n}_die in {n}_hand:\n  choose {n} from [yes, no] usually yes\n"
    "  if {n}:\n    set purse = purse + 2 * {n}_die - 3",
    "draw {n}_card from omen\nchoose {n} from omen usually Star\n"
    "set score = score + {n}.luck * {n}_card.luck",
    "repeat 2 times:\n  choose {n} from [yes, no] usually purse > 2\n  stop if {n}\n"
    "  roll {n}_die = d2\n  set purse = purse + 2 * {n}_die - 3\n  set score = score + 1",
]
GOALS = ["score", "purse", "rich", "worth", "score >= 2", "score - purse * cost"]


def random_rule(seed):
    rng = Random(seed)
    steps = [piece.format(n=f"s{n}") for n, piece in enumerate(rng.sample(_PIECES, 2))]
    if rng.random() < 0.3:
        head = rng.choice(["if purse > 1:", "for lap in 1..1:", "repeat 1 times until purse > 4:"])
        steps[1] = f"{head}\n  " + steps[1].replace("\n", "\n  ")
    lines = [
        "track purse: 0..5 = 2",
        "track score = 0",
        "track foes = [Rat, Wolf, Rat]",
        "choose opening from [0, 1] usually 0",
        "set purse = purse - opening",
        "set score = score + opening",
        *"\n".join(steps).splitlines(),
        "give rich = purse >= 3",
        "give worth = score / 2 + purse",
    ]
    return PARTS + "\nrule play(cost: whole = 1)\n" + "".join(f"  {line}\n" for line in lines)


class _Fork(Exception):
    pass


class _Script(Random):
    """Answers for the dice and the chooser from a list, and raises a _Fork past its end."""

    def __init__(self, answers):
        super().__init__(0)
        self.answers = iter(answers)

    def _next(self, *fork):
        if (answer := next(self.answers, None)) is None:
            raise _Fork(*fork)
        return answer

    def randint(self, a, b):
        return self._next(None, range(a, b + 1), None)

    def choose(self, name, options, usual, known):
        places = [n for n, o in enumerate(options) if hasattr(o, "hp") or options.index(o) == n]
        return options[self._next(name, places, options.index(usual))]


def searched(engine, worth, side, outputs, answers=()):
    """The best mean of `worth`, and the joint odds of the outputs, or None if none is safe.

    `side` gives 1, -1 or 0 for the name of a decision.
    """
    script = _Script(answers)
    try:
        result = engine.play(rng=script, chooser=script.choose)
        return worth(result), Counter({tuple(getattr(result, n) for n in outputs): Fraction(1)})
    except engine.Refused:
        return None
    except _Fork as fork:
        name, ways, usual = fork.args
    ways = ways if name is None or side(name) else [usual]
    found = {way: searched(engine, worth, side, outputs, (*answers, way)) for way in ways}
    if name is None:
        if None in found.values():
            return None
        odds = sum((own for _, own in found.values()), Counter())
        mean = Fraction(sum(value for value, _ in found.values()), len(ways))
        return mean, Counter({values: chance / len(ways) for values, chance in odds.items()})
    safe = sorted((way for way in ways if found[way]), key=lambda way: way != usual)
    return max((found[way] for way in safe), key=lambda own: side(name) * own[0], default=None)


def played(engine, chooser, worth, answers=()):
    """The mean of `worth` with this chooser."""
    try:
        return worth(engine.play(rng=_Script(answers), chooser=chooser))
    except _Fork as fork:
        ways = fork.args[1]
    return Fraction(sum(played(engine, chooser, worth, (*answers, w)) for w in ways), len(ways))
