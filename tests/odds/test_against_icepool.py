"""Dice and pool statistics, against an outside library."""

from fractions import Fraction
from random import Random

import icepool
import pytest
from support import game

EXPLOSIONS = 20


def chances(die):
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def random_term(random):
    number, sides = random.randint(0, 6), random.choice([1, 2, 3, 4, 6, 10])
    text, die = f"d{sides}", icepool.d(sides)
    if random.random() < 0.15:
        text, die = "dF", icepool.Die([-1, 0, 1])
    elif random.random() < 0.2 and sides in (2, 3, 4):
        number = min(number, 3)
        return f"{number}d{sides}!", number @ die.explode(depth=EXPLOSIONS)
    if number and random.random() < 0.4:
        keep, end = random.randint(1, number), random.choice(["highest", "lowest"])
        return f"{number}{text}k{end[0]}{keep}", getattr(die, end)(number, keep)
    return f"{number}{text}", number @ die


@pytest.mark.parametrize("seed", range(80))
def test_a_random_dice_expression(seed):
    random = Random(seed)
    text, die = random_term(random)
    for _ in range(random.randint(0, 2)):
        (term, other), sign, times = (
            random_term(random),
            random.choice("+-"),
            random.choice([1, 1, 3]),
        )
        text += f" {sign} {term} * {times}"
        die = die + other * times if sign == "+" else die - other * times
    modifier = random.randint(0, 5)
    odds = game(f"rule throw()\n  roll total = {text} + {modifier}").odds("throw", "total")
    assert odds == chances(die + modifier)
    assert sum(odds.values()) == 1
    assert list(odds) == sorted(odds)


def random_statistic(random, sides):
    face, keep = random.randint(1, sides), random.randint(0, 4)
    return random.choice(
        [
            ("sum(hand)", sum),
            ("count(hand)", len),
            (f"count(hand, {face})", lambda faces: faces.count(face)),
            (f"count(hand, {face}+)", lambda faces: sum(f >= face for f in faces)),
            ("highest(hand)", max),
            ("lowest(hand)", min),
            (f"highest(hand, {keep})", lambda faces: sum(sorted(faces)[::-1][:keep])),
            (f"lowest(hand, {keep})", lambda faces: sum(sorted(faces)[:keep])),
        ]
    )


def exploding_faces(sides):
    """One exploding die, as the tuple of all its faces."""
    ways = {
        (sides,) * extra + (last,): sides ** (EXPLOSIONS - extra)
        for extra in range(EXPLOSIONS + 1)
        for last in range(1, sides + (extra == EXPLOSIONS))
    }
    return icepool.Die(ways)


@pytest.mark.parametrize("seed", range(80))
def test_random_statistics_of_one_pool(seed):
    random = Random(seed)
    explodes = seed % 4 == 0
    number, sides = random.randint(1, 2 if explodes else 6), random.randint(2, 3 if explodes else 6)
    statistics = [random_statistic(random, sides) for _ in range(random.randint(1, 3))]
    # Each statistic has three digits of the result to itself.
    joined = " + ".join(f"{text} * {1000**n}" for n, (text, _) in enumerate(statistics))
    rule = f"rule deal()\n  pool hand = {number}d{sides}{'!' * explodes}\n  give all = {joined}"
    die = exploding_faces(sides) if explodes else icepool.Die([(f,) for f in range(1, sides + 1)])

    def value(dice):
        faces = sum(dice, ())
        return sum(read(faces) * 1000**n for n, (_, read) in enumerate(statistics))

    expected = die.pool(number).expand().map(value, star=False)
    assert game(rule).odds("deal", "all") == chances(expected)


def test_keeping_exploding_dice_keeps_faces():
    expected = exploding_faces(3).pool(2).expand().map(lambda d: max(sum(d, ())), star=False)
    assert game("rule throw()\n  roll total = 2d3!kh1").odds("throw", "total") == chances(expected)


TWELVE = "".join(f"\n  roll {name} = d20" for name in "abcefghijklm")


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("\n  roll total = 100d6", lambda: 100 @ icepool.d6),
        ("\n  roll total = 20d10kh5", lambda: icepool.d10.highest(20, 5)),
        ("\n  pool p = 30d10\n  give total = count(p, 8+)", lambda: 30 @ (icepool.d10 >= 8)),
        (
            "\n  pool p = 30d10\n  goal = 3 + 5\n  give total = count(p, goal+) - count(p, 1)",
            lambda: 30 @ icepool.Die([-1, 0, 0, 0, 0, 0, 0, 1, 1, 1]),
        ),
        (f"{TWELVE}\n  give total = {' + '.join('abcefghijklm')}", lambda: 12 @ icepool.d20),
        (f"{TWELVE}\n  give total = {' + '.join('mlkjihgfecba')}", lambda: 12 @ icepool.d20),
        (f"{TWELVE}\n  give total = sum([{', '.join('abcefghijklm')}])", lambda: 12 @ icepool.d20),
        (
            f"{TWELVE}\n  give total = max({', '.join('abcefghijklm')})",
            lambda: icepool.d20.highest(12),
        ),
    ],
)
def test_work_that_enumeration_could_never_finish(steps, expected):
    assert game(f"rule big(){steps}").odds("big", "total") == chances(expected())


def test_a_caller_reads_only_a_statistic_of_its_callee_s_pool():
    text = """
        rule deal()
          pool hand = 30d10
        rule play(goal: whole)
          dealt = deal()
          give hits = count(dealt.hand, goal+)
    """
    assert game(text).odds("play", "hits", {"goal": 8}) == chances(30 @ (icepool.d10 >= 8))
